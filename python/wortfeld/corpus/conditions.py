"""Choosing documents by conditions such as `year>=2020`."""

import operator
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import compress
from typing import Any

from wortfeld.base.errors import InputError
from wortfeld.corpus.documents import require_field
from wortfeld.corpus.fields import DATE, as_number, comparable
from wortfeld.io.numbers import EITHER_WAY, MISSING
from wortfeld.io.tables.edges import is_number
from wortfeld.io.tables.table import Table

_CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(==?|!=|<=|>=|<|>)\s*([^=<>].*?|)\s*")
_FURTHER_CONDITION = re.compile(r"[\s,;]\w+\s*(!?=|<|>)")
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PERIOD = re.compile(r"\d{4}(-\d\d){0,2}")
_UNCLEAR_DATE = re.compile(r"\d\d?([-/.])\d\d?\1\d\d(\d\d)?\b")
_DATE_IN_WORDS = re.compile(r"(\d\d?\.? [^\W\d]+\.?|[^\W\d]+\.? \d\d?,) \d{4}")
_LISTED = 6


@dataclass(frozen=True)
class Condition:
    field: str
    relation: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        found = isinstance(text, str) and _CONDITION.fullmatch(unicodedata.normalize("NFC", text))
        if not found:
            raise InputError(f"--where {text!r} is no condition; write it as 'year>=2020'")
        field, relation, value = found.groups()
        if re.fullmatch(r"""(["']).*\1""", value):
            value = value[1:-1]
        return cls(field, relation.replace("==", "="), value)

    def __str__(self) -> str:
        return self.field + self.relation + self.value

    def fitting(self, values: Set[Any]) -> Set[Any]:
        """A document without the field has only the empty value, and is in no order."""
        if self.relation == "=":
            return self._equal(values)
        if self.relation == "!=":
            return values - self._equal(values)
        self._refuse_further_condition()
        self._refuse_thousands(values)
        return {value for value in values if comparable(value) and self._is_in_order(value)}

    def _equal(self, values: Set[Any]) -> Set[Any]:
        """What is spelled so wins, since 1.10 and 1.1 may be two codes."""
        wanted, texts = comparable(self.value), {value: comparable(value) for value in values}
        found = {value for value, text in texts.items() if text == wanted}
        if _PERIOD.fullmatch(wanted) or DATE.match(wanted):
            found |= {
                v for v, text in texts.items() if DATE.match(text) and text.startswith(wanted)
            }
        if found:
            return found
        self._refuse_further_condition()
        if (number := as_number(wanted)) is not None:
            return {value for value, text in texts.items() if as_number(text) == number}
        return {v for v, text in texts.items() if not text and wanted.casefold() in MISSING}

    def _refuse_further_condition(self) -> None:
        if _FURTHER_CONDITION.search(self.value):
            raise InputError(f"--where '{self}' has several conditions; give --where for each")

    def _refuse_thousands(self, values: Set[Any]) -> None:
        """Decimals are seldom padded with zeros, so 1.000 may be a thousand."""
        dotted = [own for own in map(str, values) if "." in own and is_number(own)]
        if all(map(EITHER_WAY.fullmatch, dotted)) and any(own.endswith("0") for own in dotted):
            raise InputError(
                f"the {self.field} {min(dotted)} may have decimals or a thousands separator; "
                "give it without one, with --metadata"
            )

    def _is_in_order(self, value: Any) -> bool:
        own, wanted, order = comparable(value), comparable(self.value), _ORDERS[self.relation]
        if unclear := _UNCLEAR_DATE.match(own) or _UNCLEAR_DATE.match(wanted):
            raise InputError(
                f"the date {unclear[0]} can be read in more than one way; "
                "write dates as 2020-06-30, in the condition or with --metadata"
            )
        number, limit = as_number(own), as_number(wanted)
        may_be_thousands = isinstance(value, int) and EITHER_WAY.fullmatch(wanted)
        if number is not None and limit is not None and not may_be_thousands:
            return order(number, limit)
        if _PERIOD.fullmatch(wanted) and (DATE.match(own) or _PERIOD.fullmatch(own)):
            return self._is_period_in_order(own, wanted)
        if DATE.match(own) and DATE.match(wanted):
            return order(own[: len(wanted)], wanted)
        if (limit is not None or DATE.match(wanted)) and not may_be_thousands:
            raise InputError(
                f"the {self.field} {own!r} is no {'date' if limit is None else 'number'}, and "
                f"cannot be compared with {wanted}; give it another with --metadata, or leave it "
                "out with !="
            )
        is_unclear = is_number(wanted) or _DATE_IN_WORDS.fullmatch(wanted)
        if is_unclear or (wanted[:1].isdecimal() and (number or DATE.match(own))):
            raise InputError(
                f"{wanted} is no clear number or date; write it as 1000, 2.5 or 2020-06-30"
            )
        return order(own, wanted)

    def _is_period_in_order(self, own: str, wanted: str) -> bool:
        """A year is after a day only if both its first day and its last are."""
        first, last = (
            _ORDERS[self.relation]((own + end[len(own) :])[: len(wanted)], wanted)
            for end in ("0000-01-01", "0000-12-31")
        )
        if first != last:
            raise InputError(
                f"the {self.field} {own} is partly before {wanted} and partly not; "
                f"compare it with {own}"
            )
        return first


def chosen(table: Table, conditions: Sequence[Condition]) -> list[bool]:
    """All conditions must hold, but of several with `=` on one field, any."""
    groups = defaultdict(list)
    # Orders come last, so that a value which is in none can be left out first.
    for number, condition in enumerate(sorted(conditions, key=lambda c: c.relation in _ORDERS)):
        require_field(table, condition.field)
        groups[condition.field, None if condition.relation == "=" else number].append(condition)
    kept = [True] * len(table)
    for (field, _), group in groups.items():
        is_order = group[0].relation in _ORDERS
        values = set(compress(table[field], kept) if is_order else table[field])
        fits = set().union(*(condition.fitting(values) for condition in group))
        kept = [is_kept and own in fits for is_kept, own in zip(kept, table[field], strict=True)]
        if not any(kept):
            common = Counter(value for value in table[field] if value is not None)
            raise InputError(
                f"--where leaves no document; the commonest values of {field} are "
                + ", ".join(str(value) for value, _ in common.most_common(_LISTED))
            )
    return kept
