"""Telling a file's format from its first lines."""

import itertools
import re
from collections.abc import Mapping, Sequence

from wortfeld import _core
from wortfeld.corpus import lookalikes
from wortfeld.corpus.columns import Sample
from wortfeld.io import schemas
from wortfeld.io.tables import layout
from wortfeld.io.tables.edges import is_number

FORMATS = (
    *("text", "wrapped", "numbered", "marked"),
    *("conllu", "conllx", "vertical", "wiki", "ngrams", "table"),
)

_SAMPLE_LINES = 2000
_MATCHED_LINES = 100
_ROW_WORDS = 10
_WIKI = re.compile(r"\s*(<[?!][^>]*>\s*)*<(mediawiki|page)\b")
_NGRAM = re.compile(r"[^\t]+(\t\d{4}(\t\d+){2,3}|(\t\d{4},\d+,\d+)+)\s*")
_NUMBERED = re.compile(
    r'"?[\w.:/+-]{0,60}\d[\w.:/+-]{0,60}"?(\t|[;,](?![\d ]))[^\s;,]+[;,]? [^\t]+\t*'
)
_TOKEN = re.compile(r"\S+")
_TAG = re.compile(r"""</?[A-Za-z][\w:-]*((\s+[\w:-]+)?=("[^"]*"|'[^']*'|[^\s>]+))*\s*/?>""")


def detect(head: str, sample: Sample, names: Mapping[str, str]) -> str:
    """One of `FORMATS`. What is none of them is refused."""
    if _WIKI.match(head):
        return "wiki"
    has_tabs = "\t" in head
    if (has_tabs or sample.declared) and sample.conll_places:
        return "conllu"
    lines = [line for line in _first_lines(head) if line.strip()]
    content = [line for line in lines if not _is_annotation(line)]

    def mostly(pattern: re.Pattern[str]) -> bool:
        some = content[:: len(content) // _MATCHED_LINES + 1]
        matches = sum(bool(pattern.fullmatch(line)) for line in some)
        return matches > 0 and 2 * matches >= len(some)

    if has_tabs and mostly(_NGRAM):
        return "ngrams"
    if any(layout.with_header(head, s, names) for s in (schemas.PAIRS, schemas.COOCCURRENCES)):
        return "table"
    has_columns = has_tabs and 2 * sum("\t" in line for line in content) >= len(content)
    if has_columns and ("form" in names or "tag" in names or sample.tag_column() is not None):
        if sample.is_frequency_list():
            raise lookalikes.TableError.of(sample.name, lookalikes.LIST)
        return "vertical"
    if (has_tabs or not _is_prose(content[:_MATCHED_LINES])) and _is_headless_table(head):
        return "table"
    if not has_tabs and mostly(_TOKEN) and {".", "<s>", "</s>"} & set(lines):
        return "vertical"
    lookalikes.refuse(head, sample, content)
    if mostly(_NUMBERED):
        return "numbered"
    if "<" in head and _is_marked(lines):
        lookalikes.refuse_elements(head, sample.name)
        return "marked"
    return "wrapped" if _is_wrapped(lines) else "text"


def _first_lines(head: str) -> list[str]:
    return head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]


def _is_annotation(line: str) -> bool:
    return line.startswith(("#", "<")) and "\t" not in line


def _is_marked(lines: Sequence[str]) -> bool:
    """A tag here and there may be one that the text speaks of."""
    tagged = [bool(_TAG.match(line.lstrip())) for line in lines]
    return tagged[0] or 50 * sum(tagged) > len(lines)


def _is_prose(lines: Sequence[str]) -> bool:
    """Whether most lines have more words than two cells and a count could."""
    return 2 * sum(len(line.split(None, _ROW_WORDS)) > _ROW_WORDS for line in lines) > len(lines)


def _is_headless_table(head: str) -> bool:
    found = layout.without_header(head, schemas.PAIRS, {})
    if found is None or "count" not in found.roles:
        return False
    lines = head.split("\n", 100)[found.first_line - 1 : 100]
    rows = [_core.split_line(line, found.delimiter) for line in lines if line.strip()]

    def numbers(role: str) -> int:
        return sum(is_number(row[found.roles[role]]) for row in rows if len(row) == found.width)

    has_words = 2 * max(numbers("adjective"), numbers("noun")) <= len(rows)
    is_narrow = found.delimiter == "\t" or found.width <= 4
    return has_words and is_narrow and 2 * numbers("count") >= len(rows)


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether lines end where the page does, rather than where a paragraph or sentence does."""
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10] if lines else 0
    full = [line.rstrip() for line in lines[:-1] if len(line) >= 0.75 * width]
    unfinished = sum(line[-1].isalnum() or line[-1] in ",-\u00ad‐¬⸗" for line in full)
    # The lines of a list or a poem are unfinished too, but begin with capitals.
    continued = sum(line.lstrip()[0].islower() for line in lines)
    is_even = 30 <= width <= 130 and 3 * len(full) >= len(lines)
    return is_even and 2 * unfinished > len(full) and 5 * continued >= len(lines)


def is_double_spaced(head: str) -> bool:
    """Unlike a list of headlines, such text has sentences that begin and end within lines."""
    every = [line.strip() for line in _first_lines(head)]
    lines = list(filter(None, every))
    return (
        not any(map(all, itertools.pairwise(every)))
        and _is_wrapped(lines)
        and 10 * sum(". " in line for line in lines) >= len(lines)
    )
