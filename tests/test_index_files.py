"""An index's postings, and damage to its files."""

import random
import shutil
from pathlib import Path

import pytest

import wortfeld
from toy import conllu, pairs_of
from wortfeld import InputError


def long_corpus(write):
    draw = random.Random(0)
    nouns = [f"Wort{round(draw.paretovariate(0.5))}" for _ in range(30_000)]
    sentences = (nouns[at : at + 3] for at in range(0, len(nouns), 3))
    return write(
        "long", "".join(conllu(*(f"{n} {n} NOUN NN" for n in s)) for s in sentences)
    ), nouns


def test_postings_find_what_a_scan_finds(write):
    path, nouns = long_corpus(write)
    corpus = wortfeld.index(path, lang="de")
    words = sorted(set(nouns))[::7]
    phrases = [([[corpus.find([word])[word][0].type]], 0, 1) for word in ["Wort1", *words]]
    scanned = corpus.sentences_with(phrases, 3)[1:]
    assert [corpus.examples(word, 3) for word in words] == scanned and all(scanned)


@pytest.mark.parametrize("name", ["tokens.u32", "postings.bin", "documents.jsonl", "pages.u32"])
def test_damage_is_refused_or_changes_nothing(write, name):
    path, nouns = long_corpus(write)

    def answers(corpus):
        longest = min(nouns, key=lambda noun: (-len(noun), noun))
        [starts] = corpus.starts([([corpus.inflections([longest])[longest]], 0, 1)])
        yield corpus.lines(starts[:5], starts[:5] + 1)
        yield corpus.documents()
        yield [corpus.examples(noun) for noun in sorted(set(nouns))[::40]]
        yield pairs_of(corpus, relation="stacked")

    expected = list(answers(wortfeld.index(path, "index", lang="de")))
    original, draw, answered, refused = Path("index", name).read_bytes(), random.Random(0), 0, 0
    for _ in range(30):
        shutil.rmtree("copy", ignore_errors=True)
        shutil.copytree("index", "copy")
        at = draw.randrange(len(original))
        write(f"copy/{name}", original[:at] + bytes([original[at] ^ 4]) + original[at + 1 :])
        try:
            for found, right in zip(answers(wortfeld.Corpus("copy")), expected, strict=True):
                assert found == right
                answered += 1
        except InputError as error:
            refused += "damaged" in str(error)
    assert refused > 15 and (answered > 20 or name in ("pages.u32", "postings.bin"))
