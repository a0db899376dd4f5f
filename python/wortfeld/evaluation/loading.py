"""Results and gold data, with the result's words matched to the gold's."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wortfeld.attributes.curation import class_key
from wortfeld.attributes.kept_model import model_of
from wortfeld.attributes.model import SIDES, Model
from wortfeld.base.errors import InputError
from wortfeld.base.options import refuse_idle
from wortfeld.corpus.corpus import Corpus
from wortfeld.corpus.reading import Reading
from wortfeld.evaluation.classes import no_class
from wortfeld.evaluation.senses import Phrases
from wortfeld.io import schemas
from wortfeld.io.files import TextFile
from wortfeld.io.paths import is_index, is_model
from wortfeld.io.tables import layout
from wortfeld.io.tables.parsing import as_table
from wortfeld.io.tables.table import Table
from wortfeld.languages.guessing import language_of_words

Ratings = dict[tuple[str, ...], dict[str, float]]
"""For each item, its values under `modifier`, `head` and `whole`."""

_NO_RATINGS = "the gold table has no ratings; add modifier_rating, head_rating or rating"


class Loader:
    """Reads the gold data first. Its words show the language, in which both sides are respelled."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._own = reading, reading.for_own_tables()
        self._spelling = reading.spelling(None)
        self._has_language = bool(reading.lang)

    def gold(self, given: Any) -> tuple[str, Any]:
        """Whether it has `classes`, `senses` or `ratings`, and those."""
        names = self._reading.columns
        if isinstance(given, str | os.PathLike):
            given = TextFile.at(given, self._reading)
        elif not hasattr(given, "columns"):
            given = as_table(given, schemas.CLASSES)
        for schema in (schemas.WORD_PAIRS, schemas.ITEMS):
            if set(schemas.RATING_COLUMNS.values()) & _header_roles(given, schema, names):
                return "ratings", self._values(
                    as_table(given, schema, self._reading), schemas.RATING_COLUMNS
                )
        if "attribute" in _header_roles(given, schemas.PHRASES, names):
            return "senses", self._phrases(
                as_table(given, schemas.PHRASES, self._reading), "attribute"
            )
        has_classes = _header_roles(given, schemas.CLASSES, names)
        if not has_classes and _header_roles(given, schemas.ITEMS, names) > {"expression"}:
            raise InputError(_NO_RATINGS)
        # Only a result, which says why, may leave a class out.
        is_result = "reason" in _header_roles(given, schemas.FOUND_CLASSES, names)
        table = as_table(
            given, schemas.FOUND_CLASSES if is_result else schemas.CLASSES, self._reading
        )
        return "classes", _in_one_case(self._classes(table))

    def classes(
        self, given: Any, gold: Mapping[str, list[str]], choice: tuple[str, str | None, float]
    ) -> dict[str, list[str]]:
        """Each word's classes, the main one first."""
        given = _loaded(given)
        cut, side, resolution = choice
        if not isinstance(given, Model):
            refuse_cut(cut, resolution, side)
        if isinstance(given, Model):
            given = given.classes(cut, side or self.side(given, gold), resolution=resolution)
        elif isinstance(given, str | os.PathLike):
            given = TextFile.at(given, self._reading)
            if "head_score" in _header_roles(given, schemas.SCORES, {}):
                raise InputError(
                    f"{given.name} holds scores, but the gold table was read as classes; "
                    "give it a header such as `expression head_rating`"
                )
        found = self._classes(as_table(given, schemas.FOUND_CLASSES, self._own))
        matched = _matched(found, gold)
        # The other words stay, to tell which gold words are singletons.
        respelled = {word.lower() for word in matched.keys() - found.keys()}
        return {w: names for w, names in found.items() if w.lower() not in respelled} | matched

    def senses(self, given: Any, gold: Phrases) -> Phrases:
        if isinstance(given := _loaded(given), Model):
            given = given.phrases(list(gold))
        table = as_table(given, schemas.PHRASES, self._own)
        if "sense" not in table.columns:
            raise InputError("the gold data has phrases; give a model, or a table with `sense`")
        return self._phrases(table, "sense")

    def side(self, model: Model, gold: Mapping[str, list[str]]) -> str:
        """The one that has more of the gold's words."""
        return max(SIDES, key=lambda side: len(gold.keys() & self._keys(model.side(side).words)))

    def ratings_of(self, expressions: Sequence[str], gold: Any) -> list[dict[str, float]]:
        """What the gold says of each expression, if anything."""
        kind, ratings = self.gold(gold)
        if kind != "ratings":
            raise InputError(_NO_RATINGS)
        keys = [(key,) for key in self._keys(expressions)]
        matched = _matched(ratings, dict.fromkeys(keys))
        return [matched.get(key, {}) for key in keys]

    def scores(self, given: Any, gold: Ratings) -> Ratings:
        if len(next(iter(gold), ())) == 2:
            table = as_table(given, schemas.PAIR_SCORES, self._own)
        else:
            table = as_table(given, schemas.SCORES, self._own)
        if not table.columns.keys() & schemas.SCORE_COLUMNS.values():
            raise InputError("the gold data has ratings, but the result has no column of scores")
        return _matched(self._values(table, schemas.SCORE_COLUMNS), gold)

    def _keys(self, words: Iterable[str]) -> list[str]:
        plain = [" ".join(str(word).replace("|", "").split()) for word in words]
        if not self._has_language:
            single = [word for text in plain for word in text.split()]
            self._spelling = self._spelling.in_language(language_of_words(single))
            self._has_language = True
        return self._spelling.normalise(plain)

    def _classes(self, table: Table) -> dict[str, list[str]]:
        weights = table.columns.get("weight") or [None] * len(table)
        rows = zip(self._keys(table["word"]), table["class"], weights, strict=True)
        classes: dict[str, dict[str, None]] = defaultdict(dict)
        for word, name, _ in sorted(rows, key=lambda row: -(row[2] or 0)):
            classes[word] |= {} if name is None else {unicodedata.normalize("NFC", str(name)): None}
        return {word: list(names) or [no_class(word)] for word, names in classes.items()}

    def _phrases(self, table: Table, column: str) -> dict[tuple[str, str], str]:
        phrases = zip(self._keys(table["adjective"]), self._keys(table["noun"]), strict=True)
        labelled = zip(phrases, table[column], strict=True)
        return {phrase: str(label) for phrase, label in labelled if label is not None}

    def _values(self, table: Table, columns: Mapping[str, str]) -> Ratings:
        """An item that is listed more than once, as by several raters, gets its mean."""
        roles = ["word1", "word2"] if "word1" in table.columns else ["expression"]
        keys = zip(*(self._keys(table[role]) for role in roles), strict=True)
        listed: dict[tuple[str, ...], dict[str, list[float]]] = {}
        for key, row in zip(keys, table, strict=True):
            parts = listed.setdefault(key, defaultdict(list))
            for part, column in columns.items():
                if row.get(column) is not None:
                    parts[part].append(float(row[column]))
        return {
            key: {p: sum(v) / len(v) for p, v in parts.items()} for key, parts in listed.items()
        }


def refuse_cut(cut: str, resolution: float, side: str | None = None) -> None:
    """For a result that is no model."""
    refuse_idle("a model", cut=cut != "auto", resolution=resolution != 1, side=side is not None)


def _loaded(given: Any) -> Any:
    """The model, if this is the path of one, or an index."""
    is_path = isinstance(given, str | os.PathLike)
    has_model = isinstance(given, Corpus) or (is_path and (is_model(given) or is_index(given)))
    return model_of(given) if has_model else given


def _in_one_case(classes: Mapping[str, list[str]]) -> dict[str, list[str]]:
    first: dict[str, str] = {}

    def spelled(name: str) -> str:
        return first.setdefault(class_key(name), name) if name.isprintable() else name

    return {word: list(dict.fromkeys(map(spelled, names))) for word, names in classes.items()}


def _header_roles(given: Any, schema: schemas.Schema, names: Mapping[str, str]) -> set[str]:
    if isinstance(given, TextFile):
        found = layout.with_header(given.head(), schema, names)
        return set(found.roles) if found else set()
    roles = set(layout.roles_in([str(name) for name in given.columns], schema, names))
    return roles if roles >= set(schema.required_roles) else set()


def _matched(found: Mapping[Any, Any], gold: Mapping[Any, Any]) -> dict[Any, Any]:
    """The entries for the gold's keys. Letter case decides only where it makes a difference."""
    folded = {str(key).lower(): value for key, value in found.items()}
    matches = ((key, found.get(key, folded.get(str(key).lower()))) for key in gold)
    return {key: value for key, value in matches if value is not None}
