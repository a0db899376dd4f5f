"""A number before each line, as in the Leipzig corpora."""

import re

from wortfeld.corpus.formats.beginning import Format

_LINE = re.compile(r'"?[\w.:/+-]{0,60}\d[\w.:/+-]{0,60}"?(\t|[;,](?![\d ]))[^\s;,]+[;,]? [^\t]+\t*')

NUMBERED = Format("numbered", lambda file: file.mostly(_LINE), lambda file: file.plain("numbered"))
