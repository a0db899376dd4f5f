"""Full taggers and ready-made tokens, passed to the core as CoNLL-U."""

import functools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wortfeld import _core
from wortfeld.errors import InputError, import_extra
from wortfeld.files import TextFile, scratch_path
from wortfeld.language import hanta
from wortfeld.language.spelling import Spelling
from wortfeld.runtime import log

_NEW_PARAGRAPH = "# newpar\n"


def require_annotator(name: str) -> None:
    if name not in ("fast", "hanta") and not (name.startswith("spacy:") and name != "spacy:"):
        raise InputError(f"the annotator must be fast, hanta or spacy:MODEL, not {name!r}")


def tagged(source: dict[str, Any], annotator: str, spelling: Spelling) -> dict[str, Any]:
    """An untagged source, after `hanta` or `spacy:MODEL` has tagged it in full."""
    log.info("tagging %s with %s", source["file"]["name"], annotator)
    batches = _core.Paragraphs(json.dumps(source))
    paragraphs = (paragraph for batch in iter(batches.next_batch, None) for paragraph in batch)
    if annotator == "hanta":
        blocks = _by_hanta(paragraphs, spelling)
    else:
        blocks = map(
            _doc_as_conllu, _spacy_model(annotator.removeprefix("spacy:")).pipe(paragraphs)
        )
    file = _written(blocks, source["file"]["name"])
    return {**source, "file": {**vars(file), "made_from": source["file"]}, "format": "conllu"}


def as_file(items: Iterable[Any]) -> TextFile:
    """Paragraphs of text, sentences as lists of tokens, or spaCy `Doc`s, as a file to be read.

    A token is a string, which is then tagged, or a `(form, lemma, tag)` tuple.
    """
    kinds: set[bool] = set()

    def block(item: Any) -> str:
        if hasattr(item, "has_annotation"):
            is_tagged = item.has_annotation("TAG") or item.has_annotation("POS")
            text = _doc_as_conllu(item) if is_tagged else item.text + "\n"
        elif isinstance(item, str):
            is_tagged, text = False, item + "\n"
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
                len(t) == 3 and _core.is_tag(str(t[1])) and not _core.is_tag(str(t[2]))
                for t in tokens
            ):
                raise InputError(f"a tagged token must be (form, lemma, tag), not {tokens[0]!r}")
            text = _NEW_PARAGRAPH + _sentence(tokens) if is_tagged else " ".join(tokens) + "\n"
        kinds.add(is_tagged)
        if len(kinds) > 1:
            raise InputError("the texts must be all tagged or all untagged")
        return text

    return _written(map(block, items), "texts")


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


def _doc_as_conllu(doc: Any) -> str:
    blocks = [_NEW_PARAGRAPH]
    for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc[:]]:
        tokens = [token for token in sentence if not token.is_space]
        number = {token.i: at for at, token in enumerate(tokens, start=1)}
        fields = (
            (t.text, t.lemma_, t.tag_, t.pos_, number.get(t.head.i, 0), t.dep_) for t in tokens
        )
        blocks.append(_sentence(fields))
    return "".join(blocks)


def _by_hanta(paragraphs: Iterable[str], spelling: Spelling) -> Iterator[str]:
    tagger, annotator = hanta.tagger(spelling.lang), spelling.annotator()
    for paragraph in paragraphs:
        yield _NEW_PARAGRAPH
        for forms in annotator.tokenize(paragraph):
            # HanTa's analysis takes the square of a token's length.
            readings = tagger.tag_sent([form[:80] for form in annotator.normalise(forms)])
            yield _sentence(
                (form, lemma, hanta.common_tag(tag, spelling.lang))
                for form, (_, lemma, tag) in zip(forms, readings, strict=True)
            )


@functools.cache
def _spacy_model(name: str) -> Any:
    spacy = import_extra("spacy", "spacy")
    try:
        return spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise InputError(
            f"spaCy has no model {name}; install it with: python -m spacy download {name}"
        ) from error
