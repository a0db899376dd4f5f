"""What the served page can ask of a corpus."""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wortfeld.attributes.curated import suggestions
from wortfeld.attributes.kept_model import kept_model
from wortfeld.attributes.model import SIDES, Model
from wortfeld.base.errors import InputError
from wortfeld.contrast.comparison import DISCOVERY, Comparison
from wortfeld.corpus.conditions import Condition
from wortfeld.corpus.groups import MOST_GROUPS, Groups, usual_bin
from wortfeld.corpus.headwords import headword, meant
from wortfeld.corpus.subcorpus import Subcorpus
from wortfeld.explorer.curation_file import Change, CurationFile
from wortfeld.explorer.data import class_data, outline
from wortfeld.io.tables.table import Table
from wortfeld.lookup import profile
from wortfeld.lookup.concordance import Concordance, Search, lines
from wortfeld.lookup.entry import Profile
from wortfeld.lookup.partners import Partners, brief_frame

_SUGGESTIONS = 12
_KEY_ITEMS, _LESSER_ITEMS, _COMMON_ITEMS = 12, 4, 8

Conditions = Sequence[str]


class Answers:
    REQUESTS = (
        "size",
        "classes",
        "assign",
        "about_class",
        "entry",
        "frame",
        "concordance",
        "comparison",
        "contrasts",
        "course",
    )
    """The methods that the page may call."""

    def __init__(self, within: Subcorpus, curation: CurationFile) -> None:
        self._within, self._corpus, self._curation = within, within.corpus, curation
        self._fitted = kept_model(self._corpus)
        curation.applied(self._fitted)  # A faulty table is refused now, not in the browser.
        self._compared = functools.lru_cache(maxsize=4)(self._compare)
        profile.prepare(self._corpus)

    @property
    def _model(self) -> Model:
        return self._curation.applied(self._fitted)

    def _where(self, conditions: Conditions) -> Subcorpus:
        return self._within.where(list(map(Condition.parse, conditions)))

    def first_page(self) -> dict[str, Any]:
        columns = self._within.documents.columns.items()
        fields = [_field(name, values) for name, values in columns if name != "words"]
        return outline(self._fitted) | {"fields": fields, "curation": self._curation.path.name}

    def size(self, where: Conditions) -> dict[str, int]:
        sizes = self._where(where).sizes
        return {"documents": int(np.count_nonzero(sizes)), "words": int(sizes.sum())}

    def classes(self) -> dict[str, Any]:
        return {side: class_data(self._model.partition(side=side)) for side in SIDES}

    def assign(self, changes: Sequence[Change]) -> dict[str, Any]:
        for side, word, names in changes:
            self._fitted.side(side)
            if not all(isinstance(text, str) and text.strip() for text in (word, *(names or []))):
                raise InputError("a word and a class each need a name")
        self._curation.save(changes, self._fitted)
        return self.classes()

    def about_class(self, side: str, name: str) -> dict[str, Any]:
        model = self._model
        classes = model.partition(side=side)
        if (label := classes.label_of_name.get(name)) is None:
            raise InputError(f"there is no class {name}")
        words, members = classes.side.words, classes.members[label]
        about = {
            "confidence": float(classes.class_confidences[label]),
            "suggestions": [word for word, _ in suggestions(classes, label, _SUGGESTIONS)],
            "examples": [
                own for w in members[:4] for own in classes.side.examples.get(words[w], [])[:1]
            ],
        }
        if side == "adjectives":
            return about | {"typical": classes.typical_of(np.array([label]))[0]}
        values = model.values([members.tolist()], model.partition())
        return about | {"frame": brief_frame(values)}

    def entry(self, word: str, where: Conditions, pos: str | None = None) -> Profile:
        return profile.entry(self._where(where), meant(self._corpus, word, pos), self._model)

    def frame(self, word: str, where: Conditions) -> Table:
        noun = headword(self._corpus, word, "noun")
        return (
            Partners(self._where(where), noun).values(self._model).table([noun.lemma], None, None)
        )

    def concordance(
        self,
        search: Mapping[str, Any],
        where: Conditions,
        group: Mapping[str, Any] | None = None,
        limit: int | None = None,
        sort: str = "corpus",
    ) -> Concordance:
        """`group` has `by`, `bin` and its `name`."""
        within = self._where(where)
        if group is not None:
            groups = Groups.of(within, group["by"], group.get("bin"))
            within = groups.subcorpus(groups.names.index(group["name"]))
        return lines(within, Search(**search).hits(within, lambda: self._model), limit, sort, 0)

    def comparison(self, question: Mapping[str, Any], where: Conditions) -> Comparison:
        """`question` has the keywords of `compare`."""
        own = (question.get(key) for key in ("by", "bin", "word", "pos"))
        return self._compared(*own, tuple(where), self._model if question.get("classes") else None)

    def _compare(
        self,
        by: str,
        bin: str | None,
        word: str | None,
        pos: str | None,
        where: Conditions,
        model: Model | None,
    ) -> Comparison:
        groups = Groups.of(self._where(where), by, bin)
        return Comparison(groups, headword(self._corpus, word, pos) if word else None, model)

    def contrasts(self, question: Mapping[str, Any], where: Conditions) -> dict[str, Any]:
        """For each group its findings, and what it uses most."""
        table = self.comparison(question, where)
        counts = np.array(table["count"])
        numbers = {name: at for at, name in enumerate(table.groups.names)}
        groups = np.array([numbers[name] for name in table["group"]])
        is_finding = np.array(table["q"], dtype=float) < DISCOVERY
        ratios, lows = (np.array(table[name], dtype=float) for name in ("log_ratio", "low"))

        def rows(chosen: Any) -> list[dict[str, Any]]:
            own = ({name: values[at] for name, values in table.columns.items()} for at in chosen)
            return [row | {"search": table.search(row["item"])} for row in own]

        def card(number: int) -> dict[str, Any]:
            own = np.flatnonzero(groups == number)
            commonest = own[np.argsort(-counts[own], kind="stable")[:_COMMON_ITEMS]]
            return {
                "name": table.groups.names[number],
                "documents": int(table.documents[number]),
                "more": rows(own[is_finding[own] & (ratios[own] > 0)][:_KEY_ITEMS]),
                "less": rows(own[is_finding[own] & (ratios[own] < 0)][:_LESSER_ITEMS]),
                "leaning": rows(own[~is_finding[own] & (lows[own] > 0)][:_LESSER_ITEMS]),
                "common": rows(commonest[counts[commonest] > 0]),
            }

        return {
            "word": table.word and table.word.lemma,
            "groups": list(map(card, range(len(numbers)))),
            "findings": int(is_finding.sum()),
            "notes": table.notes,
            "first": next(iter(table["item"]), None),
        }

    def course(self, question: Mapping[str, Any], where: Conditions, item: str) -> dict[str, Any]:
        table = self.comparison(question, where)
        points, places = list(table.course(item)), table.groups.places
        return {
            "points": points,
            "places": places,
            "unit": table.unit,
            "search": table.search(item),
        }


def _field(name: str, values: list[Any]) -> dict[str, Any]:
    counts = Counter(value for value in values if value not in (None, ""))
    common = [str(value) for value, _ in counts.most_common(MOST_GROUPS)]
    return {
        "name": name,
        "values": sorted(common),
        "size": len(counts),
        "bin": usual_bin(list(counts)),
    }
