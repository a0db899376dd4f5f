"""The result of clustering: two linked hierarchies, and everything that is read from them."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from wortfeld.attributes import frames, tree_view
from wortfeld.attributes.overlap import Senses, typical_partners
from wortfeld.attributes.partition import Partition
from wortfeld.attributes.side import Side
from wortfeld.base.arrays import Ints
from wortfeld.base.errors import UnknownWordError, require_choice
from wortfeld.base.options import refuse_idle
from wortfeld.io.paths import StrPath
from wortfeld.io.saving import opened_model, save_model, saved_numbers, saved_words
from wortfeld.io.tables.table import Table
from wortfeld.languages.spelling import Spelling
from wortfeld.numeric.counts import Counts
from wortfeld.numeric.sparse import canonical

SIDES = ("adjectives", "nouns")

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
        self.counts = Counts(adjectives.counts, adjectives.words, nouns.words)
        self.method: str = settings["method"]
        self._account = [
            f"Kept {self.counts}, with --min-count {settings['min_count']} "
            f"--min-partners {settings['min_partners']}.",
            f"Method {self.method} stopped {_STOPS[settings['stop']].format(**settings)}.",
        ]
        self._spelling = Spelling.from_facts(settings)
        self._partitions: dict[tuple[str, str, float], Partition] = {}
        self._senses: dict[Partition, Senses] = {}

    def side(self, name: str) -> Side:
        require_choice("the side", name, SIDES)
        return self.adjectives if name == "adjectives" else self.nouns

    def partition(
        self, cut: str = "auto", side: str = "adjectives", resolution: float = 1.0
    ) -> Partition:
        if (key := (cut, side, resolution)) not in self._partitions:
            self._partitions[key] = Partition(self.side(side), cut, resolution)
        return self._partitions[key]

    def senses(self, partition: Partition) -> Senses:
        if partition not in self._senses:
            self._senses[partition] = Senses(partition)
        return self._senses[partition]

    def classes(
        self,
        cut: str = "auto",
        side: str = "adjectives",
        *,
        resolution: float = 1.0,
        overlap: bool = False,
    ) -> Table:
        """The table `word class`. A higher `resolution` gives finer classes.

        With `overlap`, a word has a row for each sense: `word class weight typical`.
        """
        classes = self.partition(cut, side, resolution)
        words, order = classes.side.words, classes.word_order.tolist()
        if overlap:
            rows = (
                (
                    words[word],
                    classes.names[s.label],
                    round(s.weight, 3),
                    ", ".join(typical_partners(classes, s)),
                )
                for word, found in zip(order, self.senses(classes).of(order), strict=True)
                for s in found
            )
            return Table.from_rows(("word", "class", "weight", "typical"), rows)
        names = [classes.names[label] for label in classes.labels[order]]
        return Table({"word": [words[word] for word in order], "class": names})

    def class_table(
        self, cut: str = "auto", side: str = "adjectives", *, resolution: float = 1.0
    ) -> Table:
        """A row for each class: `class size cohesion stability typical words`."""
        classes = self.partition(cut, side, resolution)
        return Table(
            {
                "class": classes.names,
                "size": classes.sizes.tolist(),
                "cohesion": classes.cohesion,
                "stability": classes.stability,
                "typical": [", ".join(partners) for partners in classes.typical],
                "words": [
                    ", ".join(classes.side.words[w] for w in words) for words in classes.members
                ],
            }
        )

    def find(self, word: str, sides: Sequence[str] = SIDES) -> tuple[str, int]:
        """The side and number of a word, in any inflection, spelling or letter case."""

        def spellings() -> Any:
            yield word
            modern = self._spelling.normalise([word.strip()])[0]
            yield from (modern, modern.lower(), modern.capitalize())
            yield from self._spelling.lemmas_of(modern)

        for spelling in spellings():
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
        cut: str = "auto",
        resolution: float = 1.0,
    ) -> Table:
        """The `limit` strongest attributes of some nouns, or of all, with their values.

        A query is a noun, the name of a noun class, or a phrase such as `süßes Kind`, which gives
        the one attribute that it most likely sets. With `of_class`, a noun stands for its class.
        """
        adjectives, nouns = (self.partition(cut, side, resolution) for side in SIDES)
        senses, labels = self.senses(adjectives), nouns.label_of_name
        bearers, phrases = [], []
        asked = [q for given in queries for q in ([given] if isinstance(given, str) else given)]
        for query in asked if queries else nouns.names if of_class else self.nouns.words:
            words = query.split(maxsplit=1)
            if query in self.nouns.numbers or query in labels or len(words) < 2:
                bearers.append(self._bearer(query, nouns, of_class))
            else:
                adjective, noun = (self.find(w, [s])[1] for w, s in zip(words, SIDES, strict=True))
                phrases.append(frames.phrase_row(adjectives, senses, nouns, adjective, noun))
        if phrases and not bearers:
            refuse_idle("nouns, not phrases", limit=limit is not None, of_class=of_class)
        rows = frames.frame_rows(adjectives, senses, bearers, limit) if bearers else []
        return Table.from_rows(frames.COLUMNS, rows + phrases)

    def _bearer(self, query: str, nouns: Partition, of_class: bool) -> tuple[str, Ints]:
        """The name and the nouns that a noun, or the name of a class, stands for."""
        label = nouns.label_of_name.get(query)
        if label is None or (query in self.nouns.numbers and not of_class):
            noun = self.find(query, ["nouns"])[1]
            if not of_class:
                return self.nouns.words[noun], np.array([noun])
            label = int(nouns.labels[noun])
        return nouns.names[label], nouns.members[label]

    def plot(self, word: str, *, side: str | None = None, max_words: int = 30) -> Any:
        """The dendrogram around a word, as a Matplotlib figure."""
        from wortfeld.attributes.dendrogram import dendrogram

        side, number = self.find(word, [side] if side else SIDES)
        return dendrogram(self.side(side), number, max_words)

    def summary(self, classes: int = 8) -> str:
        """What was kept, why the run stopped, and the most frequent classes."""
        adjectives, nouns = (self.partition(side=side) for side in SIDES)
        groups = [np.flatnonzero(partition.sizes > 1) for partition in (adjectives, nouns)]
        lines = [
            *self._account,
            f"Found {len(groups[0]):,} classes of adjectives and {len(groups[1]):,} of nouns.",
        ]
        for label in groups[0][:classes]:
            words = ", ".join(self.adjectives.words[w] for w in adjectives.members[label][:6])
            lines.append(f"  {words}  |  {', '.join(adjectives.typical[label][:3])}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Model ({self.method}) of {self.counts}>"

    def _repr_html_(self) -> str:
        about = self.class_table().select("class", "size", "cohesion", "stability", "typical")
        return f"<pre>{html.escape(self.summary(0))}</pre>{about._repr_html_()}"

    def save(self, path: StrPath) -> None:
        matrix = self.counts.matrix
        arrays = {"counts": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
        facts: dict[str, Any] = {"settings": self.settings}
        for name in SIDES:
            arrays |= self.side(name).to_arrays(name)
            facts[name] = {"words": self.side(name).words, "examples": self.side(name).examples}
        save_model(path, "cluster", facts, arrays)

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        with opened_model(path, "cluster") as (facts, arrays):
            rows, columns = (saved_words(facts[name]["words"]) for name in SIDES)
            kinds = {"counts": "f", "indices": "i", "indptr": "i"}
            entries = tuple(saved_numbers(arrays[name], kind) for name, kind in kinds.items())
            counts = canonical(sparse.csr_array(entries, shape=(len(rows), len(columns))))
            adjectives = Side.from_arrays("adjectives", arrays, (rows, columns), counts)
            nouns = Side.from_arrays("nouns", arrays, (columns, rows), counts.T.tocsr())
            adjectives.examples, nouns.examples = (
                {word: saved_words(found) for word, found in facts[name]["examples"].items()}
                for name in SIDES
            )
            return cls(adjectives, nouns, facts["settings"])
