"""HanTa's models, as the core's tagger takes them."""

import functools
import json
from collections.abc import Mapping
from typing import Any

from wortfeld.base.arrays import Floats
from wortfeld.base.postponed import np
from wortfeld.languages.profiles import profile_of

_IMPOSSIBLE = -1e9
_UNSEEN_TRIGRAM = -20.0
_UNANALYSED = -4.6
"""What HanTa charges for reading a whole word as one unseen morpheme."""


@functools.cache
def tagger(lang: str) -> Any:
    from importlib.resources import files

    from HanTa import HanoverTagger

    # By its full path: given a bare name, HanTa would unpickle a file from the working folder.
    return HanoverTagger.HanoverTagger(str(files("HanTa") / _model(lang)["model"]))


def _model(lang: str) -> Mapping[str, Any]:
    model = profile_of(lang).hanta
    assert model is not None, "untagged input in such a language has been refused"
    return model


@functools.cache
def common_tag(name: str, lang: str) -> str:
    """One of HanTa's tags in STTS or Penn."""
    starts = ((start, tag) for tag, listed in _model(lang)["tags"].items() for start in listed)
    matches = [(len(start), tag) for start, tag in starts if name.startswith(start)]
    return max(matches)[1] if matches else "X"


def core_model(lang: str) -> tuple[str, Floats]:
    """What the core's `TaggerModel` is made of: JSON, and the table of tag trigrams."""
    from HanTa.HanoverTagger import EMPTY, END, START

    hanta = tagger(lang)
    edge = dict.fromkeys([EMPTY, START, END], 0)
    first, *others = sorted(hanta.LP_wtag)
    # With the common tags together, their trigrams stay in the processor's cache.
    tags = [first, *sorted(others, key=hanta.LP_wtag.__getitem__, reverse=True)]
    classes = sorted(number for number in hanta.LP_m_t if number > 0 and number not in edge)
    tag_id = edge | {tag: at for at, tag in enumerate(tags, start=1)}
    class_id = edge | {number: at for at, number in enumerate(classes, start=1)}

    def class_trigrams(following: dict[int, int]) -> list[Any]:
        return [
            (class_id[first], class_id[second], following[third], max(score, _IMPOSSIBLE))
            for (first, second), scores in hanta.LP_trans.items()
            if first in class_id and second in class_id and END not in (first, second)
            for third, score in scores.items()
            if third in following
        ]

    word_tags = [_word_tag(hanta, tag, class_id, lang) for tag in tags]
    morpheme_classes = [_morpheme_class(hanta, number) for number in classes]
    model = {
        # The edge has the number 0, and no properties of its own.
        "tags": [word_tags[0], *word_tags],
        "classes": [_morpheme_class(hanta, None), *morpheme_classes],
        "class_trigrams": class_trigrams(class_id),
        "word_ends": class_trigrams({-tag: tag_id[tag] for tag in tags}),
        "frequent_words": {
            word: [(tag_id[tag], score) for tag, score in readings if tag in tag_id]
            for word, readings in hanta.cache.items()
        },
        "unanalysed": _UNANALYSED,
    }
    text = json.dumps(model).replace("-Infinity", str(_IMPOSSIBLE))
    return text, _tag_trigrams(hanta.LP_trans_word, tag_id, END)


def _tag_trigrams(table: Any, tag_id: dict[int, int], end: int) -> Floats:
    """By the second tag, the third and the first. As JSON, the Dutch ones would take 245 MB."""
    dense = np.full([max(tag_id.values()) + 1] * 3, _UNSEEN_TRIGRAM, dtype=np.float32)
    for (first, second), scores in table.items():
        if first in tag_id and second in tag_id and end not in (first, second):
            row = {tag_id[third]: score for third, score in scores.items() if third in tag_id}
            dense[tag_id[second], list(row), tag_id[first]] = list(row.values())
    return dense.clip(_IMPOSSIBLE).ravel()


def _word_tag(hanta: Any, tag: int, class_id: dict[int, int], lang: str) -> dict[str, Any]:
    name = hanta.int2tag[tag]
    family = name.split("(")[0]
    return {
        "name": common_tag(name, lang),
        "prior": hanta.LP_wtag[tag],
        "case": [hanta.LP_case_t[tag][False], hanta.LP_case_t[tag][True]],
        "inflections": [class_id[c] for c in hanta.nonstemtags.get(family, []) if c in class_id],
        # A verb's stem is not restored in an adjective, which keeps *gesunken* a participle.
        "restored": [
            class_id[c]
            for c in hanta.stemdict
            if c in class_id and hanta.int2tag[c].startswith((family[:2], "SUF"))
        ],
        "lemma_endings": hanta.lemmasuffixtable.get(family, {}),
    }


def _morpheme_class(hanta: Any, number: int | None) -> dict[str, Any]:
    is_open = number in hanta.LP_hapax_t and number in hanta.LP_s_t
    lengths = hanta.LP_len_t[number][:25] if is_open else []
    return {
        "morphemes": dict(hanta.LP_m_t.get(number, {})),
        "stems": hanta.stemdict.get(number, {}),
        "unseen_lengths": [hanta.Int_t + hanta.LP_hapax_t[number] + score for score in lengths],
        "unseen_endings": hanta.LP_s_t[number] if is_open else {},
    }
