"""The table of a comparison, in which each group is set against the rest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from wortfeld.base.arrays import Floats
from wortfeld.base.errors import InputError, UnknownWordError
from wortfeld.base.keywords import keywords
from wortfeld.base.options import refuse_idle
from wortfeld.base.runtime import log
from wortfeld.contrast import items
from wortfeld.contrast.testing import LEAST_DOCUMENTS, contrasts
from wortfeld.corpus.groups import NO_GROUP, Groups
from wortfeld.corpus.headwords import Headword, headword
from wortfeld.corpus.reading import Reading, TextKeywords
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.io.tables.curation import optional_curation
from wortfeld.io.tables.table import Table
from wortfeld.numeric.sparse import plain_numbers

if TYPE_CHECKING:
    from wortfeld.attributes.model import Model

DISCOVERY = 0.05
"""A smaller `q` is a finding."""
_PLOTTED = 5
_NAMED_GROUPS = 6


@keywords(Reading)
def compare(
    inputs: Any,
    by: str,
    *,
    word: str | None = None,
    classes: bool = False,
    bin: float | str | None = None,
    pos: str | None = None,
    curation: Any = None,
    **reading: Unpack[TextKeywords],
) -> "Comparison":
    """Set each group of documents, `by` a field, against the rest.

    An item is an adjective, or with `classes` a class. With `word` (of this `pos`) it is a partner
    of that word, and with `classes` too an attribute of a noun or a sense of an adjective.
    `bin` is a width for numbers, or `year` or `month` for dates.
    """
    if not classes:
        refuse_idle("--classes", curation=curation is not None)
    if word is None:
        refuse_idle("--word", pos=pos is not None)
    table = optional_curation(curation, options := Reading(**reading))
    within = Subcorpus.open(inputs, options)
    groups = Groups.of(within, by, bin)
    meant = None if word is None else headword(within.corpus, word, pos)
    model = None
    if classes:
        from wortfeld.attributes.kept_model import corpus_model

        model = corpus_model(within.corpus, table)
    result = Comparison(groups, meant, model)
    for note in result.notes:
        log.warning("%s", note)
    return result


class Comparison(Table):
    """`item group count per_million log_ratio low high q`, with the surest differences first.

    `log_ratio` is 1 where the group uses an item twice as often as the rest does, and `low` to
    `high` is its 95% interval. `q` is the share of chance findings among those as sure as this one.
    With a word, the ratio is of the item's shares among that word's pairs.
    """

    def __init__(self, groups: Groups, word: Headword | None, model: "Model | None") -> None:
        self.groups, self.word, within = groups, word, groups.within
        found = (
            items.of_corpus(within, model) if word is None else items.of_word(within, word, model)
        )
        self._items, self._numbers = found, {name: at for at, name in enumerate(found.names)}
        self._tests = contrasts(found.counts, found.sizes, groups.labels, len(groups.names))

        def by_group(values: Any) -> Any:
            is_grouped = groups.labels != NO_GROUP
            return np.bincount(groups.labels[is_grouped], values[is_grouped], len(groups.names))

        self._words, self._chances = by_group(within.sizes), by_group(found.sizes)
        self.documents = by_group(found.sizes > 0)
        self.notes = groups.notes + self._untested()
        """What was left out, and why there is no test where there is none."""
        super().__init__(self._columns())

    def _columns(self) -> dict[str, list[Any]]:
        tests = self._tests
        # That a group lacks an item is worth a row only where it was expected.
        shown = groups, numbers = np.nonzero((tests.counts > 0) | (tests.expected >= 1))
        is_rarer, q = tests.log_ratios[shown] < 0, tests.q[shown].astype(np.float32)
        order = np.lexsort((groups, numbers, -tests.counts[shown], is_rarer, q))
        cells = groups[order], numbers[order]
        return {
            "item": np.array(self._items.names, dtype=object)[cells[1]].tolist(),
            "group": np.array(self.groups.names, dtype=object)[cells[0]].tolist(),
            "count": plain_numbers(tests.counts[cells]).tolist(),
            "per_million": _plain((1e6 * tests.counts[cells] / self._words[cells[0]]).round(4)),
            # Adding 0 turns -0.0 into 0.0.
            "log_ratio": _plain(tests.log_ratios[cells].round(2) + 0),
            "low": _plain(tests.lows[cells].round(2) + 0),
            "high": _plain(tests.highs[cells].round(2) + 0),
            "q": [q and float(f"{q:.3g}") for q in _plain(tests.q[cells])],
        }

    def _untested(self) -> list[str]:
        few = [
            str(n)
            for n, ok in zip(self.groups.names, self._tests.is_testable, strict=True)
            if not ok
        ]
        having = "" if self.word is None else f" with a pair of {self.word.lemma}"
        named = ", ".join(few[:_NAMED_GROUPS]) + ", ..." * (len(few) > _NAMED_GROUPS)
        if few:
            return [
                f"there is no test for {named}, but only counts: a group and the rest each need "
                f"{LEAST_DOCUMENTS} documents{having}, since one text's habits prove nothing"
            ]
        if np.isnan(self._tests.q).all():
            return [
                f"there is no test, but only counts: no item occurs in {LEAST_DOCUMENTS} documents"
            ]
        return []

    def search(self, item: str) -> dict[str, Any]:
        """The keywords with which `concordance` finds an item's sentences."""
        return self._items.searches[self._number(item)]

    def course(self, item: str) -> Table:
        """An item in each group: `group count rate low high`, with the rate's 95% interval.

        The rate is per million words, or with a word per hundred of its pairs.
        """
        at, scale = self._number(item), 1e6 if self.word is None else 100
        chances = np.where(self._chances > 0, self._chances, np.nan)
        counts, lows, highs = (
            own[:, at] for own in (self._tests.counts, *self._tests.count_intervals)
        )
        rates = {"rate": counts, "low": lows, "high": np.minimum(highs, chances)}
        return Table(
            {"group": self.groups.names, "count": plain_numbers(counts).tolist()}
            | {name: _plain((scale * own / chances).round(3)) for name, own in rates.items()}
        )

    @property
    def unit(self) -> str:
        return "per million words" if self.word is None else f"% of the pairs of {self.word.lemma}"

    def plot(self, items: str | Sequence[str] = ()) -> Any:
        """Some items across the groups, with intervals, as a Matplotlib figure.

        By default they are the first five.
        """
        from wortfeld.contrast.courses import figure

        chosen = (
            [items]
            if isinstance(items, str)
            else items or list(dict.fromkeys(self["item"]))[:_PLOTTED]
        )
        if not chosen:
            raise InputError("the comparison has no items to plot")
        return figure({item: self.course(item) for item in chosen}, self.groups, self.unit)

    def _number(self, item: str) -> int:
        if item not in self._numbers:
            raise UnknownWordError(item, self._numbers, "this comparison")
        return self._numbers[item]


def _plain(values: Floats) -> list[Any]:
    return np.where(np.isfinite(values), values.astype(object), None).tolist()  # type: ignore[call-overload]
