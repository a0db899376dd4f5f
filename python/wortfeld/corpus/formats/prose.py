"""Plain text, with a paragraph a line or broken at a margin."""

import itertools
from collections.abc import Sequence

from wortfeld.corpus.formats.beginning import Beginning, Format
from wortfeld.corpus.sources import Source

WIDEST_PAGE = 130


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether lines end where the page does, rather than where a paragraph or sentence does."""
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10] if lines else 0
    full = [line.rstrip() for line in lines[:-1] if len(line) >= 0.75 * width]
    unfinished = sum(line[-1].isalnum() or line[-1] in ",-\u00ad‐¬⸗" for line in full)
    # The lines of a list or a poem are unfinished too, but begin with capitals.
    continued = sum(line.lstrip()[0].islower() for line in lines)
    is_even = 30 <= width <= WIDEST_PAGE and 3 * len(full) >= len(lines)
    return is_even and 2 * unfinished > len(full) and 5 * continued >= len(lines)


def _is_double_spaced(file: Beginning) -> bool:
    """Unlike a list of headlines, such text has sentences that begin and end within lines."""
    every = [line.strip() for line in file.all_lines]
    lines = list(filter(None, every))
    return (
        not any(map(all, itertools.pairwise(every)))
        and _is_wrapped(lines)
        and 10 * sum(". " in line for line in lines) >= len(lines)
    )


def _open_wrapped(file: Beginning) -> Source:
    return file.plain("wrapped", "doublespaced" if _is_double_spaced(file) else "wrapped")


WRAPPED = Format("wrapped", lambda file: _is_wrapped(file.lines), _open_wrapped)
TEXT = Format("text", lambda _: True, lambda file: file.plain("text"))
