"""Full taggers and ready-made tokens, passed to the core as CoNLL-U."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from wortfeld.base.errors import InputError, import_extra
from wortfeld.base.runtime import log
from wortfeld.corpus.sources import DOCUMENT_MARK, IN_MEMORY, Source
from wortfeld.corpus.tags import is_tag
from wortfeld.io.files import TextFile
from wortfeld.io.paths import scratch_path
from wortfeld.io.tables.parsing import is_missing
from wortfeld.languages import hanta
from wortfeld.languages.spelling import Spelling

_NEW_PARAGRAPH = "# newpar\n"
_SPACY_LETTERS = 100_000
"""spaCy refuses ten times as many, and its parser would need a gigabyte for them."""


def tagged(source: Source, annotator: str, spelling: Spelling) -> Source:
    """An untagged source, after `hanta` or `spacy:MODEL` has tagged it in full."""
    log.info("tagging %s with %s", source.file.name, annotator)
    batches = _mended_paragraphs(source, spelling)
    if annotator == "hanta":
        blocks = _by_hanta(batches, spelling)
    else:
        parts = (part for batch in batches for text in batch for part in _parts(text))
        docs = spacy_model(annotator.removeprefix("spacy:")).pipe(parts, as_tuples=True)
        blocks = (opening + (_as_conllu(doc) if len(doc) else "") for doc, opening in docs)
    file = _written(blocks, source.file.name)
    return replace(source, file=file, layout="conllu", tag_set="UPOS", made_from=source)


def _mended_paragraphs(source: Source, spelling: Spelling) -> Iterator[list[str]]:
    rejoined = spelling.annotator().rejoined
    for batch in source.paragraphs():
        yield [text if text.startswith(DOCUMENT_MARK) else rejoined(text) for text in batch]


def _parts(paragraph: str) -> Iterator[tuple[str, str]]:
    """Pieces that spaCy can take, cut after sentences, each with the comment that opens it."""
    if paragraph.startswith(DOCUMENT_MARK):
        yield "", _new_document(paragraph)
        return
    start = 0
    while start < len(paragraph):
        end = start + _SPACY_LETTERS
        if end < len(paragraph):
            cuts = (paragraph.rfind(mark, start + 1, end) for mark in (". ", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        yield paragraph[start:end], "" if start else _NEW_PARAGRAPH
        start = end


def _new_document(mark: str) -> str:
    return f"# newdoc {mark.removeprefix(DOCUMENT_MARK)}\n"


def is_doc(item: Any) -> bool:
    """Whether this is a spaCy `Doc`, or a `Span` of one."""
    return hasattr(getattr(item, "doc", item), "has_annotation") and hasattr(item, "__len__")


def as_file(items: Iterable[Any]) -> TextFile:
    """Paragraphs of text, sentences as lists of tokens, or spaCy `Doc`s, as a file to be read.

    A token is a string, which is then tagged, or a `(form, lemma, tag)` tuple.
    """
    kinds: set[bool] = set()

    def block(item: Any) -> str:
        if is_doc(item):
            is_tagged = item.doc.has_annotation("TAG") or item.doc.has_annotation("POS")
            # The sentences of one `Doc` are one paragraph.
            opening = "" if getattr(item, "start", 0) else _NEW_PARAGRAPH
            opening = opening if kinds else _NEW_PARAGRAPH
            text = opening + _as_conllu(item) if is_tagged else item.text + "\n"
        elif isinstance(item, str):
            is_tagged, text = False, item + "\n"
        elif not isinstance(item, Iterable) and (item is None or is_missing(item)):
            return ""
        elif not isinstance(item, Iterable):
            raise InputError(f"a text must be a string, a list of tokens or a Doc, not {item!r}")
        elif not (tokens := list(item)):
            return ""
        else:
            is_tagged = not isinstance(tokens[0], str)
            if not all(
                isinstance(token, Sequence) and isinstance(token, str) != is_tagged
                for token in tokens
            ):
                raise InputError(f"{item!r} is no list of tokens; for counts, use Counts.from_rows")
            if is_tagged and all(
                len(t) == 3 and is_tag(str(t[1])) and not is_tag(str(t[2])) for t in tokens
            ):
                raise InputError(f"a tagged token must be (form, lemma, tag), not {tokens[0]!r}")
            text = _NEW_PARAGRAPH + _sentence(tokens) if is_tagged else " ".join(tokens) + "\n"
        kinds.add(is_tagged)
        if len(kinds) > 1:
            raise InputError("the texts must be all tagged or all untagged")
        return text

    return _written(map(block, items), IN_MEMORY)


def _written(blocks: Iterable[str], name: str) -> TextFile:
    with (path := scratch_path()).open("w", encoding="utf-8") as file:
        file.writelines(blocks)
    return TextFile(str(path), name)


def _sentence(tokens: Iterable[Sequence[Any]]) -> str:
    """From `(form, lemma, tag)`, which may go on with `upos, head, relation`."""
    lines = []
    for number, token in enumerate(tokens, start=1):
        if len(token) not in (3, 6):
            raise InputError(f"a tagged token must be (form, lemma, tag), not {token!r}")
        fields = (" ".join(str(field).split()) or "_" for field in (*token, "", "", "")[:6])
        form, lemma, tag, upos, head, relation = fields
        lines.append(f"{number}\t{form}\t{lemma}\t{upos}\t{tag}\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(lines) + "\n"


def _as_conllu(text: Any) -> str:
    """From a `Doc` or a `Span`."""
    span, blocks = text[:], []
    for sentence in span.sents if text.doc.has_annotation("SENT_START") else [span]:
        sentence = text.doc[max(sentence.start, span.start) : min(sentence.end, span.end)]
        tokens = [token for token in sentence if not token.is_space]
        number = {token.i: at for at, token in enumerate(tokens, start=1)}
        fields = (
            (t.text, t.lemma_, t.tag_, t.pos_, number.get(t.head.i, 0), t.dep_) for t in tokens
        )
        blocks.append(_sentence(fields))
    return "".join(blocks)


def _by_hanta(batches: Iterable[list[str]], spelling: Spelling) -> Iterator[str]:
    tagger, annotator = hanta.tagger(spelling.lang), spelling.annotator()
    for paragraphs in batches:
        is_old = annotator.is_old("\n".join(paragraphs))
        for paragraph in paragraphs:
            if paragraph.startswith(DOCUMENT_MARK):
                yield _new_document(paragraph)
                continue
            yield _NEW_PARAGRAPH
            for forms in annotator.tokenize(paragraph):
                # HanTa's analysis takes the square of a token's length.
                modern = [form[:80] for form in annotator.normalise(forms, is_old)]
                yield _sentence(
                    (
                        form,
                        form if tag == "NE" and word != form else lemma,
                        hanta.common_tag(tag, spelling.lang),
                    )
                    for form, (word, lemma, tag) in zip(forms, tagger.tag_sent(modern), strict=True)
                )


@functools.cache
def spacy_model(name: str, *, vectors_only: bool = False) -> Any:
    spacy = import_extra("spacy", "spacy")
    try:
        if vectors_only:
            return spacy.load(name, config={"nlp": {"pipeline": [], "disabled": []}})
        return spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise InputError(
            f"spaCy has no model {name}; install it with: python -m spacy download {name}"
        ) from error
