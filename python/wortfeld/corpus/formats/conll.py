"""CoNLL-U and its relatives."""

from wortfeld.corpus.formats.beginning import Format

CONLLU = Format(
    "conllu",
    lambda file: (file.has_tabs or file.sample.declared) and file.sample.conll_places,
    lambda file: file.tokenised("conllu", file.sample.conll()),
)
CONLLX = Format("conllx", lambda _: False, CONLLU.open)
