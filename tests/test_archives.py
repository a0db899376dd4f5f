"""Corpora in ZIP and tar archives."""

import io
import tarfile
import zipfile
from pathlib import Path

import pytest

import wortfeld
from published import PAIRS, json_lines, tei
from toy import pairs_of
from wortfeld import InputError


def archive(name, members):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as zipped:
            for member, content in members.items():
                zipped.writestr(member, content)
        return name
    with tarfile.open(name, "w:gz") as tar:
        for member, content in members.items():
            entry = tarfile.TarInfo(member)
            entry.size = len(data := content.encode() if isinstance(content, str) else content)
            tar.addfile(entry, io.BytesIO(data))
    return name


@pytest.mark.parametrize("name", ["corpus.zip", "corpus.tar.gz"])
def test_an_archive_is_read_as_a_folder(name):
    inner = Path(archive("inner.zip", {"more.jsonl": json_lines()})).read_bytes()
    members = {
        "a/novel.xml": tei("<p>Das ist ein altes Haus.</p>"),
        "a/inner.zip": inner,
        "a/README.md": "Ein kurzer Hinweis.",
        "a/metadata.csv": "file,year\nnovel.xml,1\n",
        "__MACOSX/._x": "\0",
    }
    corpus = wortfeld.index(archive(name, members), "index")
    assert pairs_of(corpus) == PAIRS | {"alt Haus": 2}
    assert corpus.documents()["document"] == ["a", "b", "c", f"{name}/a/novel.xml"]
    assert wortfeld.index(name, "index", add=True).n_words == corpus.n_words


def test_an_archive_with_a_damaged_listing_is_refused(write):
    whole = Path(archive("whole.zip", {"a": "Ein altes Haus.", "b": "Ein Dach."})).read_bytes()
    with pytest.raises(InputError, match="archive cannot be read"):
        wortfeld.pairs(write("damaged.zip", whole.replace(b"PK\1\2", b"????")))


@pytest.mark.parametrize("name", ["bomb.zip", "bomb.tar.gz"])
def test_an_archive_that_expands_too_far_is_refused(name):
    with pytest.raises(InputError, match="limit of 200 times"):
        wortfeld.pairs(archive(name, {"a": b"a" * 70_000_000}))


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_a_zip_is_read_where_it_lies_and_its_damage_is_noticed(method, monkeypatch):
    with zipfile.ZipFile("corpus.zip", "w", method) as zipped:
        zipped.writestr(
            "a.txt", "".join(f"Das alte Haus hat {n} Fenster.\n" for n in range(30_000))
        )
    if method != zipfile.ZIP_LZMA:
        monkeypatch.setattr("wortfeld.io.files.scratch_path", None)
    assert wortfeld.pairs("corpus.zip").matrix.sum() == 30_000
    content = bytearray(Path("corpus.zip").read_bytes())
    content[-200] ^= 1
    Path("corpus.zip").write_bytes(content)
    with pytest.raises(wortfeld.InputError, match="get a whole copy"):
        wortfeld.pairs("corpus.zip")
