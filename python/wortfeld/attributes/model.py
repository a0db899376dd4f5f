"""The result of clustering: two linked hierarchies, and everything that is read from them."""

import copy
import functools
import html
import itertools
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
from scipy import sparse

from wortfeld import _core
from wortfeld.attributes import class_tables, tree_view
from wortfeld.attributes.curated import CuratedPartition
from wortfeld.attributes.curation import Assignments, Entry, assignments, entries
from wortfeld.attributes.finding import Finder
from wortfeld.attributes.frames import Values
from wortfeld.attributes.partition import NO_CLASS, Partition
from wortfeld.attributes.phrases import phrase_table
from wortfeld.attributes.senses import Senses
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Array, Csr, Ints
from wortfeld.base.errors import InputError, UnknownWordError, require_choice
from wortfeld.base.keywords import keywords
from wortfeld.base.options import on_own_behalf, refuse_idle
from wortfeld.base.runtime import log
from wortfeld.io import schemas
from wortfeld.io.files import FileKeywords, FileOptions
from wortfeld.io.paths import StrPath
from wortfeld.io.saving import opened_model, save_model, saved_numbers, saved_words
from wortfeld.io.tables.curation import read_curation
from wortfeld.io.tables.parsing import as_table
from wortfeld.io.tables.table import Table
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import canonical, ones_at

SIDES = ("adjectives", "nouns")

_SENSES = f"senses of {_core.VERSION}/"
"""Saved only to spare time. Another release may find other senses, and so finds them anew."""
_FEW_NOUNS = 100
"""For so few, their adjectives' senses are found sooner than all the saved ones are unpacked."""
_EXAMPLES = ("examples", "example_partners")
_STOPS = {
    "no_candidates": "after {rounds} rounds: no two rows share {min_shared} columns on either side",
    "max_rounds": "after {rounds} rounds: that was the limit on rounds",
    "too_diverse": "after {rounds} rounds: further clusters would exceed the limit on diversity",
    "unrelated": "where the remaining clusters are unrelated",
}


class Model:
    """Made by `wortfeld.cluster` or `Model.load`. `settings` says how."""

    def __init__(self, adjectives: Side, nouns: Side, settings: dict[str, Any]) -> None:
        self.adjectives, self.nouns, self.settings = adjectives, nouns, settings
        totals = adjectives.totals, nouns.totals
        self.counts = Counts(adjectives.counts, adjectives.words, nouns.words, totals)
        self.method: str = settings["method"]
        self._account = [
            f"Kept {self.counts}, with --min-count {settings['min_count']} "
            f"--min-partners {settings['min_partners']}.",
            f"Method {self.method} stopped {_STOPS[settings['stop']].format(**settings)}.",
        ]
        if pretrained := settings.get("pretrained"):
            self._account.append(f"It used the pretrained vectors {pretrained}.")
        self._finder = Finder(Spelling.from_facts(settings))
        self._partitions: dict[tuple[str, str, float], Partition] = {}
        self._senses: dict[Partition, Senses] = {}
        self._saved_senses: dict[str, Array] = {}
        self._assigned: dict[str, Assignments] = {}
        self._saved_assigned: dict[str, Assignments] = {side: {} for side in SIDES}
        self._curated: dict[Partition, Partition] = {}

    @keywords(FileOptions)
    def curated(self, curation: Any, **options: Unpack[FileKeywords]) -> "Model":
        """This model, with a user's table `word class` winning over its classes.

        A word may have several rows, and one with an empty class is discarded.
        """
        found = self.curation_entries(read_curation(curation, FileOptions(**options)))
        model = copy.copy(self)
        model._assigned = {s: self._saved_assigned[s] | assignments(found, s) for s in SIDES}
        model._curated = {}
        model._senses = {c: s for c, s in self._senses.items() if c in self._partitions.values()}
        return model

    def curation_entries(self, table: Table) -> list[Entry | None]:
        return entries(table, {name: self.side(name) for name in SIDES}, self._finder)

    def side(self, name: str) -> Side:
        require_choice("the side", name, SIDES)
        return self.adjectives if name == "adjectives" else self.nouns

    def partition(
        self, cut: str = "auto", side: str = "adjectives", resolution: float = 1.0
    ) -> Partition:
        fitted = self._fitted(cut, side, resolution)
        if self._assigned.get(side) and fitted not in self._curated:
            self._curated[fitted] = CuratedPartition(fitted, self._assigned[side])
        return self._curated.get(fitted, fitted)

    def _fitted(self, cut: str, side: str, resolution: float) -> Partition:
        if (key := (cut, side, resolution)) not in self._partitions:
            self._partitions[key] = Partition.cut(self.side(side), cut, resolution)
        return self._partitions[key]

    def senses(
        self, classes: Partition | None = None, words: Ints | None = None, asked: Csr | None = None
    ) -> Senses:
        """Those of all words of a side, or of at least some. By default it is the adjectives.

        `asked` is `words` x partners, and adds pairs that were not seen.
        """
        classes = self.partition() if classes is None else classes
        if classes in self._senses and asked is None:
            return self._senses[classes]
        if isinstance(classes, CuratedPartition):
            found = classes.senses(fitted := self.senses(classes.fitted, words, asked))
            is_whole = fitted is self._senses.get(classes.fitted)
        elif self._saved_senses and classes.side is self.adjectives and words is None:
            found, is_whole = Senses.from_arrays(classes, self.nouns, self._saved_senses), True
        else:
            other_side = self.nouns if classes.side is self.adjectives else self.adjectives
            every, is_whole = np.arange(len(classes.labels)), words is None
            found = Senses(classes, other_side, every if words is None else words, asked)
        if is_whole:
            self._senses[classes] = found
        return found

    def classes(
        self,
        cut: str = "auto",
        side: str = "adjectives",
        *,
        resolution: float = 1.0,
        overlap: bool = False,
        min_frequency: float = 0,
        min_confidence: float = 0,
        min_size: int = 0,
    ) -> Table:
        """The table `word class frequency confidence reason`. A higher `resolution` is finer.

        With `overlap`, a word has a row for each sense. The `min_` keywords leave out words, and
        `min_size` then the classes that have too few left.
        """
        classes = self.partition(cut, side, resolution)
        chosen = class_tables.chosen_entries(classes, min_frequency, min_confidence, min_size)
        if overlap:
            table = class_tables.by_sense(self.senses(classes), *chosen)
        else:
            table = class_tables.by_word(classes, *chosen)
        if not (min_frequency or min_confidence or min_size):
            class_tables.add_strangers(table, classes)
        return table

    def class_table(
        self,
        cut: str = "auto",
        side: str = "adjectives",
        *,
        resolution: float = 1.0,
        min_frequency: float = 0,
        min_confidence: float = 0,
        min_size: int = 0,
    ) -> Table:
        """A row for each class: `class size frequency confidence cohesion typical words`."""
        classes = self.partition(cut, side, resolution)
        chosen = class_tables.chosen_entries(classes, min_frequency, min_confidence, min_size)
        return class_tables.by_class(classes, *chosen)

    def suggestions(
        self,
        cut: str = "auto",
        side: str = "adjectives",
        *,
        resolution: float = 1.0,
        limit: int = 10,
    ) -> Table:
        """More words for each curated class: `word class similarity frequency present_class`."""
        classes = self.partition(cut, side, resolution)
        if not isinstance(classes, CuratedPartition):
            raise InputError(f"suggestions are for curated classes of {side}; give --curation")
        return class_tables.suggested(classes, limit)

    def find(self, word: str, sides: Sequence[str] = SIDES) -> tuple[str, int]:
        """The side and number of a word, in any inflection, spelling or letter case."""
        for spelling in self._finder.spelling.meanings(word):
            for side in sides:
                if spelling in self.side(side).numbers:
                    return side, self.side(side).numbers[spelling]
        known = (known for side in sides for known in self.side(side).words)
        raise UnknownWordError(word, known, f"the model's {' or '.join(sides)}")

    def show(self, word: str, *, side: str | None = None, max_words: int = 30) -> str:
        """The word's tree, with the partners behind each merge."""
        side, number = self.find(word, [side] if side else SIDES)
        return tree_view.tree_text(self.side(side), number, max_words)

    def frames(
        self,
        *queries: str | Iterable[str],
        of_class: bool = False,
        limit: int | None = None,
        values: int | None = None,
        cut: str = "auto",
        resolution: float = 1.0,
    ) -> Table:
        """The `limit` strongest attributes of some nouns, or of all, with their strongest `values`.

        A query is a noun, the name of a noun class, or a phrase such as `süßes Kind`, which gives
        the one attribute that it most likely sets. With `of_class`, a noun stands for its class.
        """
        adjectives, nouns = (self.partition(cut, side, resolution) for side in SIDES)
        bearers: list[tuple[str, list[int]]] = []
        phrases = []
        asked = [q for given in queries for q in ([given] if isinstance(given, str) else given)]
        if not (queries or of_class):
            bearers = [(noun, [number]) for number, noun in enumerate(self.nouns.words)]
        for query in nouns.names if of_class and not queries else asked:
            words = query.split(maxsplit=1)
            if query in self.nouns.numbers or query in nouns.label_of_name or len(words) < 2:
                bearers.append(self._bearer(query, nouns, of_class))
            else:
                found = (self.find(word, [side]) for word, side in zip(words, SIDES, strict=True))
                phrases.append([self.side(side).words[number] for side, number in found])
        if phrases and not bearers:
            is_set = {"limit": limit is not None, "values": values is not None}
            refuse_idle("nouns, not phrases", of_class=of_class, **is_set)
        names = [name for name, _ in bearers]
        table = self.values([own for _, own in bearers], adjectives).table(names, limit, values)
        for name in sorted(set(names) - set(table["noun"])) if queries else []:
            log.warning("%s has no frame: no adjective with a class is seen with it twice", name)
        for row in self.phrases(phrases, cut=cut, resolution=resolution) if phrases else []:
            if row["class"] is None:
                log.warning("%s %s: %s", row["adjective"], row["noun"], row["reason"])
            for name, column in table.columns.items():
                column.append(row.get(name))
        return table

    def values(self, bearers: Sequence[Sequence[int]], classes: Partition) -> Values:
        """What the frames of these groups of nouns consist of."""
        groups = ones_at(bearers, len(self.nouns.words))
        if self._saved_senses and groups.nnz > _FEW_NOUNS:
            self.senses(classes)
        senses_of = functools.partial(self.senses, classes)
        return Values.in_model(groups, self.adjectives, self.nouns, senses_of)

    @keywords(FileOptions)
    def phrases(
        self,
        items: Any,
        *,
        cut: str = "auto",
        resolution: float = 1.0,
        **options: Unpack[FileKeywords],
    ) -> Table:
        """For a table `adjective noun`, each phrase's class and sense, or why it has none."""
        reading = FileOptions(**options)
        table = as_table(items, schemas.PHRASES, reading)
        reading.refuse_unused()
        phrases = [(str(row["adjective"]), str(row["noun"])) for row in table]
        classes = self.partition(cut, "adjectives", resolution)
        senses_of = functools.partial(self.senses, classes)
        return phrase_table(phrases, classes, self.nouns, self._finder, senses_of)

    def _bearer(self, query: str, nouns: Partition, of_class: bool) -> tuple[str, list[int]]:
        """The name and the nouns that a noun, or the name of a class, stands for."""
        label = nouns.label_of_name.get(query)
        if label is None or (query in self.nouns.numbers and not of_class):
            noun = self.find(query, ["nouns"])[1]
            if not of_class:
                return self.nouns.words[noun], [noun]
            if (label := int(nouns.labels[noun])) == NO_CLASS:
                raise InputError(f"{query} has no class ({nouns.reason(noun)}); drop --of-class")
        return nouns.names[label], nouns.members[label].tolist()

    def plot(self, word: str, *, side: str | None = None, max_words: int = 30) -> Any:
        """The dendrogram around a word, as a Matplotlib figure."""
        from wortfeld.attributes.dendrogram import dendrogram

        side, number = self.find(word, [side] if side else SIDES)
        return dendrogram(self.side(side), number, max_words)

    def summary(self, classes: int = 8) -> str:
        """What was kept, why the run stopped, and the most frequent classes."""
        with on_own_behalf():  # It tells of the default cut, whichever a command is for.
            adjectives, nouns = (self.partition(side=side) for side in SIDES)
        lines = [
            *self._account,
            f"Found {len(adjectives):,} classes of adjectives and {len(nouns):,} of nouns.",
        ]
        if any(unplaced := [(own.labels == NO_CLASS).sum() for own in (adjectives, nouns)]):
            lines.append("{:,} adjectives and {:,} nouns have none.".format(*unplaced))
        for label in np.flatnonzero(adjectives.sizes > 1)[:classes]:
            words = ", ".join(self.adjectives.words[w] for w in adjectives.members[label][:6])
            lines.append(f"  {words}  |  {', '.join(adjectives.typical[label][:3])}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Model ({self.method}) of {self.counts}>"

    def _repr_html_(self) -> str:
        about = self.class_table().select("class", "size", "confidence", "typical")
        return f"<pre>{html.escape(self.summary(0))}</pre>{about._repr_html_()}"

    def save(self, path: StrPath) -> None:
        """With its curation, if it has one."""
        matrix = self.counts.matrix
        arrays = {"counts": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
        facts: dict[str, Any] = {"settings": self.settings}
        for name in SIDES:
            arrays |= self.side(name).to_arrays(name)
            examples = {key: dict(getattr(self.side(name), key)) for key in _EXAMPLES}
            facts[name] = {"words": self.side(name).words, **examples}
            facts[name] |= {"curation": self._assigned[name]} if self._assigned.get(name) else {}
        abstains = self.adjectives.reliabilities is not None
        if abstains:
            senses = self.senses(self._fitted("auto", "adjectives", 1.0)).to_arrays()
            arrays |= {f"{_SENSES}{name}": array for name, array in senses.items()}
        save_model(path, "cluster", facts, arrays, version=2 if abstains else 1)

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        with opened_model(path, "cluster") as (facts, arrays):
            rows, columns = (saved_words(facts[name]["words"]) for name in SIDES)
            kinds = {"counts": "f", "indices": "i", "indptr": "i"}
            parts = tuple(saved_numbers(arrays[name], kind) for name, kind in kinds.items())
            counts = canonical(sparse.csr_array(parts, shape=(len(rows), len(columns))))
            adjectives = Side.from_arrays("adjectives", arrays, (rows, columns), counts)
            nouns = Side.from_arrays("nouns", arrays, (columns, rows), counts.T.tocsr())
            for (name, side), key in itertools.product(
                zip(SIDES, (adjectives, nouns), strict=True), _EXAMPLES
            ):
                setattr(side, key, _saved_lists(facts[name], key))
            model = cls(adjectives, nouns, facts["settings"])
            model._saved_assigned = {name: _saved_lists(facts[name], "curation") for name in SIDES}
            model._assigned = model._saved_assigned
            model._saved_senses = {
                name.removeprefix(_SENSES): array
                for name, array in arrays.items()
                if name.startswith(_SENSES)
            }
            return model


def _saved_lists(facts: dict[str, Any], key: str) -> dict[str, list[str]]:
    return {word: saved_words(found) for word, found in facts.get(key, {}).items()}
