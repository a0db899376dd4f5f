"""Lines of prose among tags: Europarl, WikiExtractor, SdeWaC."""

import re

from wortfeld.corpus.formats import lookalikes
from wortfeld.corpus.formats.beginning import Beginning, Format

_TAG = re.compile(r"""</?[A-Za-z][\w:-]*((\s+[\w:-]+)?=("[^"]*"|'[^']*'|[^\s>]+))*\s*/?>""")


def _shows(file: Beginning) -> bool:
    """A tag here and there may be one that the text speaks of."""
    tagged = [bool(_TAG.match(line.lstrip())) for line in file.lines] if "<" in file.head else []
    if is_marked := bool(tagged) and (tagged[0] or 50 * sum(tagged) > len(tagged)):
        lookalikes.refuse_elements(file.head, file.file.name)
    return is_marked


MARKED = Format("marked", _shows, lambda file: file.marked_up("marked"))
