"""`saved/` holds a file of each released format. Those files must never change."""

import contextlib
import io
import json
import os
import random
import shutil
import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

import wortfeld
from toy import FIELDS, groups, pairs_of
from wortfeld import InputError
from wortfeld.space.senses import Grouping

SAVED = Path(__file__).with_name("saved")
LOADERS = {
    "weighted-1.model": wortfeld.Model.load,
    "weighted-2.model": wortfeld.Model.load,
    "bin-1.model": wortfeld.Model.load,
    "lsc-1.model": wortfeld.LscModel.load,
}


def test_format_1_opens_whole():
    weighted, _, paper, fit = (load(SAVED / name) for name, load in LOADERS.items())
    assert groups(weighted.classes()) == {frozenset(words.split()) for words in FIELDS}
    assert weighted.adjectives.examples["rot"] and min(weighted.class_table()["confidence"]) > 0.3
    assert (paper.counts.statistics()["pairs"], paper.settings["stop"]) == (72, "no_candidates")
    assert "round" in paper.show("blau")
    assert [len(words.split(", ")) for words in fit.classes()["targets"]] == [4, 4, 4]
    corpus = wortfeld.Corpus(SAVED / "index-1")
    assert pairs_of(corpus) == {"alt Haus": 1, "rot Tür": 1}
    assert str(corpus.examples("aufhören")[0]) == "Sie [hört] auf. (texts)"


def damaged(data, draw):
    at = draw.randrange(len(data))
    return (
        data[:at]
        if draw.random() < 0.2
        else data[:at] + bytes([data[at] ^ 1 << draw.randrange(8)]) + data[at + 1 :]
    )


@pytest.mark.parametrize("name", LOADERS)
def test_a_damaged_model_is_refused_or_unaffected(name, write, tmp_path):
    draw, original, refused = random.Random(0), (SAVED / name).read_bytes(), 0
    LOADERS[name](SAVED / name).save("expected")
    for _ in range(400):
        try:
            LOADERS[name](write("broken", damaged(original, draw))).save("found")
            assert (tmp_path / "found").read_bytes() == (tmp_path / "expected").read_bytes()
        except InputError as error:
            refused += "broken" in str(error)
    assert refused > 250


@pytest.mark.parametrize("name", ["tokens.u32", "types.tsv", "counts.u64", "wortfeld-index.json"])
def test_a_damaged_index_is_refused(name, write):
    draw = random.Random(0)
    shutil.copytree(SAVED / "index-1", "index")
    for _ in range(100):
        write(f"index/{name}", damaged((SAVED / "index-1" / name).read_bytes(), draw))
        with pytest.raises(InputError, match=r"index: this index (is damaged|has format)"):
            wortfeld.Corpus("index")


def test_newer_formats_are_refused_by_name(write):
    with zipfile.ZipFile("model", "w") as archive:
        archive.writestr("wortfeld-model.json", json.dumps({"kind": "cluster", "version": 3}))
    write("index/wortfeld-index.json", json.dumps({"version": 3}))
    for load, name in ((wortfeld.Model.load, "model"), (wortfeld.Corpus, "index")):
        with pytest.raises(InputError, match=f"{name}.*format [23], from a newer"):
            load(name)
    with pytest.raises(InputError, match="model of `wortfeld lsc`"):
        wortfeld.Model.load(SAVED / "lsc-1.model")


def with_a_wrong_part(name, draw):
    """The entries of a saved model, one of which has a value or a type that none should have."""
    with zipfile.ZipFile(SAVED / name) as archive:
        entries = {entry: archive.read(entry) for entry in archive.namelist()}
    manifest, *arrays = entries
    if draw.random() < 0.5:
        array = np.load(io.BytesIO(entries[entry := draw.choice(arrays)]))
        wrong = [
            array[None],
            array.ravel()[:-1],
            array.astype("U2"),
            array.astype(bool),
            array * np.nan,
        ]
        np.save(buffer := io.BytesIO(), draw.choice(wrong))
        return entries | {entry: buffer.getvalue()}
    part = facts = json.loads(entries[manifest])
    while True:
        key = draw.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if not (isinstance(part[key], dict | list) and part[key] and draw.random() < 0.7):
            part[key] = draw.choice([None, -1, "x", [], {}, [1]])
            return entries | {manifest: json.dumps(facts)}
        part = part[key]


@pytest.mark.parametrize("name", LOADERS)
def test_a_model_with_right_checksums_and_wrong_parts_is_refused_or_usable(name):
    draw, refused = random.Random(0), 0
    for _ in range(100):
        with zipfile.ZipFile("crafted", "w") as archive:
            for entry, data in with_a_wrong_part(name, draw).items():
                archive.writestr(entry, data)
        try:
            model = LOADERS[name]("crafted")
        except InputError:
            refused += 1
        else:
            assert "<table>" in model._repr_html_()
    assert refused > 50


def test_an_index_of_format_1_has_its_files_as_documents_and_can_grow(write):
    shutil.copytree(SAVED / "index-1", "index")
    before = wortfeld.documents("index")
    assert (before["document"], before["words"]) == (["texts"], [wortfeld.Corpus("index").n_words])
    grown = wortfeld.index(write("wider", "Das ist ein neues Dach."), "index", add=True)
    assert next(iter(before)) in list(grown.documents()) and len(pairs_of(grown)) == 3
    assert pairs_of(SAVED / "index-1", where="document=texts") == pairs_of(SAVED / "index-1")


def test_format_2_opens_whole():
    corpus = wortfeld.Corpus(SAVED / "index-2")
    assert list(corpus.documents().select("document", "words", "year")) == [
        {"document": "a", "words": 5, "year": 1900},
        {"document": "b", "words": 5, "year": 2000},
    ]
    assert pairs_of(corpus, where="year>1950") == {"rot Tür": 1}
    assert str(corpus.examples("Haus")[0]) == "Das ist ein altes [Haus]. (a, 1900)"


def test_a_model_of_format_2_opens_whole():
    model = wortfeld.Model.load(SAVED / "weighted-2.model")
    assert groups(model.classes()) == {frozenset(words.split()) for words in FIELDS}
    assert model.classes()["reason"][-1] == "too little evidence"
    assert all("[rote " in example for example in wortfeld.senses(model, "rot")["example"])


def restamp(folder):
    """Gives an index the checksums of what it now holds."""
    paged = [(folder / name).read_bytes() for name in ("tokens.u32", "postings.bin")]
    sums = [zlib.crc32(data[at : at + 4096]) for data in paged for at in range(0, len(data), 4096)]
    (folder / "pages.u32").write_bytes(struct.pack(f"<{len(sums)}I", *sums))
    manifest = json.loads((path := folder / "wortfeld-index.json").read_text("utf-8"))
    names = manifest["checksums"].keys() - {path.name}
    manifest["checksums"] = {
        name: zlib.crc32((folder / name).read_bytes()) for name in sorted(names)
    }
    manifest["checksums"][path.name] = zlib.crc32(
        json.dumps(manifest, indent=2, ensure_ascii=False).encode()
    )
    path.write_text(json.dumps(manifest, indent=2, ensure_ascii=False), "utf-8")


@pytest.mark.parametrize(
    "name", ["tokens.u32", "types.tsv", "counts.u64", "documents.jsonl", "postings.bin"]
)
def test_a_malformed_index_with_right_checksums_never_crashes(name, tmp_path):
    draw, original, opened = random.Random(0), (SAVED / "index-2" / name).read_bytes(), 0
    for number in range(int(os.environ.get("PROPTEST_CASES", 60))):
        folder = shutil.copytree(SAVED / "index-2", tmp_path / str(number))
        (folder / name).write_bytes(damaged(original, draw))
        restamp(folder)
        with contextlib.suppress(InputError):
            corpus = wortfeld.Corpus(folder)
            opened += 1
            corpus.pairs(), corpus.examples("Haus"), wortfeld.annotate(corpus)
            wortfeld.concordance(corpus, "* *"), wortfeld.cooccurrences(corpus, min_frequency=1)
            wortfeld.compare(corpus, "document")
    assert opened > 10


@pytest.mark.parametrize("resolution", [1, 2])
def test_saved_senses_are_those_that_would_be_found(sample_model, resolution, monkeypatch):
    def tables(model):
        return model.classes(overlap=True, resolution=resolution), model.frames(limit=2)

    sample_model.save("model")
    expected = tables(sample_model)
    monkeypatch.delattr(Grouping, "senses")
    assert tables(wortfeld.Model.load("model")) == expected
