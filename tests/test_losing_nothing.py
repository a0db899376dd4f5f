"""No writer loses data, no text counts twice, and no option is silently idle."""

import gzip
import json
import logging
import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest

import wortfeld
from toy import RATINGS, compound_corpus, conllu, field_counts, pairs_of
from wortfeld import InputError, Table
from wortfeld.io import schemas
from wortfeld.io.tables.parsing import as_table

SAVED = Path(__file__).with_name("saved")
HOUSE, DOOR = "Das ist ein altes Haus.\n", "Das ist eine rote Tür.\n"


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def add(name, barrier):
    barrier.wait(60)
    wortfeld.index(name, "index", add=True)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_twenty_pairs_of_simultaneous_additions_lose_nothing(write):
    def text(number):
        return write(f"{number}.conllu", conllu("alte alt ADJ ADJA", f"Tür Tür{number} NOUN NN"))

    wortfeld.index(text(40), "index")
    context = multiprocessing.get_context("fork")
    for pair in range(20):
        barrier = context.Barrier(2)
        runs = [context.Process(target=add, args=(text(2 * pair + n), barrier)) for n in (0, 1)]
        for run in runs:
            run.start()
        for run in runs:
            run.join(60)
        assert [run.exitcode for run in runs] == [0, 0]
    assert pairs_of("index") == {f"alt Tür{number}": 1 for number in range(41)}
    assert not list(Path().glob("*wortfeld*"))


def test_an_index_loses_a_file_only_if_told_to(write):
    wortfeld.index(write("a", HOUSE), "index")
    with pytest.raises(InputError, match=r"holds .*a, .*--add.*--replace"):
        wortfeld.index(write("b", DOOR), "index")
    assert pairs_of(wortfeld.index([write("a", HOUSE * 2), "b"], "index"))["alt Haus"] == 2
    Path("a").rename("renamed")
    assert len(pairs_of(wortfeld.index(["renamed", "b"], "index"))) == 2
    assert pairs_of(wortfeld.index("b", "index", replace=True)) == {"rot Tür": 1}


def test_adding_from_another_working_folder(write, monkeypatch):
    write("one/text.txt", HOUSE)
    write("two/text.txt", DOOR)
    monkeypatch.chdir("one")
    wortfeld.index("text.txt", "../index")
    monkeypatch.chdir("../two")
    assert len(pairs_of(wortfeld.index("text.txt", "../index", add=True))) == 2
    write("one/text.txt", HOUSE * 2)
    with pytest.raises(InputError, match="has changed"):
        wortfeld.index("../one/text.txt", "../index", add=True)


def test_adding_after_the_whole_project_has_moved(write):
    write("here/texts/a", HOUSE)
    wortfeld.index("here/texts", "here/index")
    Path("here").rename("there")
    write("there/texts/b", DOOR)
    assert set(pairs_of(wortfeld.index("there/texts", "there/index", add=True)).values()) == {1}
    write("there/texts/a", HOUSE * 2)
    with pytest.raises(InputError, match="has changed"):
        wortfeld.index("there/texts", "there/index", add=True)


def test_adding_to_an_open_index_where_mapped_files_cannot_move(write, monkeypatch):
    rename = Path.rename

    def as_on_windows(folder, to):
        if f"{folder}/tokens.u32" in Path("/proc/self/maps").read_text():
            raise PermissionError
        return rename(folder, to)

    before = wortfeld.index(write("a", HOUSE), "index")
    monkeypatch.setattr(Path, "rename", as_on_windows)
    after = wortfeld.index(write("b", DOOR), "index", add=True)
    assert (len(pairs_of(before)), len(pairs_of(after))) == (1, 2)
    assert len(list(before.paragraphs())) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("demo -o mine", "would overwrite"),
        ("demo -o index", "in the index"),
        ("classes mine/model -o index/types.tsv", "in the index"),
        ("classes mine/model --vectors index/new.txt", "in the index"),
        ("cluster pairs.tsv -o index/model", "in the index"),
        ("index texts -o index/inner", "in the index"),
        ("experiment attributes pairs.tsv --gold mine/classes.tsv -o index/a/b", "in the index"),
        ("pairs tables -o tables/sum.tsv", "part of the input"),
        ("pairs texts -o texts/metadata.csv", "part of the input"),
        ("pairs loop", "symbolic links"),
        ("pairs texts -o loop", "symbolic links"),
        ("pairs pairs.tsv --relation stacked", "--relation applies only"),
        ("pairs pairs.tsv --relation adjacent", "--relation applies only"),
        ("pairs index --format text", "--format applies only"),
        ("pairs index --encoding latin-1", "--encoding applies only"),
        ("pairs index --skip-bad-lines", "--skip-bad-lines applies only"),
        ("pairs texts --columns count=n", "--columns applies only"),
        ("pairs texts --years 1950-", "--years applies only"),
        ("pairs pairs.tsv --sheet one", "--sheet applies only"),
        ("pairs pairs.tsv --deduplicate", "--deduplicate applies only"),
        ("cluster pairs.tsv --method bin --pretrained v.vec -o m", "--pretrained applies only"),
        ("cluster pairs.tsv --method bin --topics 3 -o m", "--topics applies only"),
        ("similar pairs.tsv --word rot --min-frequency 2", "--min-frequency applies only"),
        ("similar index --items mine/classes.tsv --limit 2", "--limit applies only"),
        ("evaluate mine/classes.tsv mine/classes.tsv --cut leaf", "--cut applies only"),
        ("index texts -o index --add --replace", "--replace applies only"),
    ],
)
def test_a_refusal_changes_nothing(cli, write, line, message):
    write("mine/model", (SAVED / "bin-1.model").read_bytes())
    write("mine/classes.tsv", "word\tclass\nrot\ta\nblau\ta\n")
    write("texts/a.txt", HOUSE)
    write("texts/metadata.csv", "file,year\na.txt,1900\n")
    shutil.copytree(SAVED / "index-1", "index")
    field_counts().write("pairs.tsv")
    write("tables/pairs.tsv", Path("pairs.tsv").read_bytes())
    Path("loop").symlink_to("loop")
    before = snapshot()
    assert message in cli(*line.split(), status=2).stderr
    assert snapshot() == before


def test_a_table_written_among_the_texts_is_no_part_of_them(cli, write):
    write("texts/a.txt", HOUSE)
    for _ in range(2):
        cli("pairs", "texts", "-o", "texts/pairs.tsv")
    assert pairs_of("texts") == pairs_of("texts/pairs.tsv") == {"alt Haus": 1}


def test_a_folder_that_cannot_be_written_is_noticed_first(monkeypatch):
    def read_only(**_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(tempfile, "TemporaryFile", read_only)
    with pytest.raises(InputError, match="cannot write index: Read-only"):
        wortfeld.index("no such corpus", "index")


def test_names_say_how_a_file_is_written_and_content_how_it_is_read(cli, write):
    cli("frames", SAVED / "weighted-1.model", "Tee", "--json", "-o", "x.json.gz")
    assert json.loads(gzip.decompress(Path("x.json.gz").read_bytes()))[0]["noun"] == "Tee"
    field_counts().write("x.xlsx.gz")
    write("bare", gzip.decompress(Path("x.xlsx.gz").read_bytes()))
    assert pairs_of("x.xlsx.gz") == pairs_of("bare") == pairs_of(field_counts())


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
def test_text_stays_text_and_reads_back(suffix):
    table = Table({"word": ["=1+1", "- Ja.", "'=x", "''@y", "'s"], "class": list("aabbb")})
    table.write(f"out.{suffix}")
    assert as_table(f"out.{suffix}", schemas.CLASSES) == table
    if suffix == "tsv":
        assert not any(line[0] in "=+-@" for line in Path("out.tsv").read_text().splitlines())


def test_a_workbook_on_a_full_disk(cli):
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))}
    field_counts().write("pairs.tsv")
    assert "too large" in cli("pairs", "pairs.tsv", "-o", "out.xlsx", status=2, **full).stderr
    assert not Path("out.xlsx").exists()


def test_closed_standard_streams(cli, write):
    write("a", HOUSE)
    assert "closed" in cli("pairs", "a", status=2, preexec_fn=lambda: os.close(1)).stderr
    assert "closed" in cli("pairs", "-", status=2, preexec_fn=lambda: os.close(0)).stderr
    for stream in (1, 2):
        cli("pairs", "a", "-o", f"{stream}.tsv", preexec_fn=lambda stream=stream: os.close(stream))
        assert pairs_of(f"{stream}.tsv") == {"alt Haus": 1}


def test_a_scheduler_without_a_worker_and_one_that_stops(cli, write):
    distributed = pytest.importorskip("distributed")
    write("a", HOUSE)
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster:
        line = ["pairs", "a", "--scheduler", cluster.scheduler_address]
        assert "has no worker" in cli(*line, status=2).stderr
        run = subprocess.Popen([sys.executable, "-m", "wortfeld", *line], stderr=subprocess.PIPE)
        assert b"waiting" in run.stderr.readline()
    said = run.communicate(timeout=60)[1].decode()
    assert run.returncode == 2 and "scheduler has stopped" in said and "Traceback" not in said


def test_repeated_paragraphs_are_reported_and_can_be_dropped(write, caplog):
    write("a", HOUSE * 3 + DOOR)
    with caplog.at_level(logging.INFO):
        wortfeld.index("a", "index")
    assert "50% of the words (10)" in caplog.text
    once = {"alt Haus": 1, "rot Tür": 1}
    assert pairs_of("a", deduplicate=True) == pairs_of("index", deduplicate=True) == once
    wortfeld.index("a", "index", deduplicate=True)
    grown = wortfeld.index(write("b", DOOR + "Ein neues Dach.\n"), "index", add=True)
    assert (pairs_of(grown), grown.n_words) == (once | {"neu Dach": 1}, 13)


def test_boilerplate_does_not_move_a_score():
    boilerplate = [(noun, noun, "NN") for noun in ["Löwenzahn", "Mähne", "Beute", "Steppe"]]
    once, often = (
        wortfeld.compositionality([*compound_corpus(), *[boilerplate] * times], RATINGS)
        for times in (1, 205)
    )
    assert often["frequency"][1] == once["frequency"][1] + 204
    assert often["modifier_score"] == pytest.approx(once["modifier_score"], abs=0.02)


def test_what_a_python_user_has_at_hand(sample_model):
    spacy = pytest.importorskip("spacy")
    doc = spacy.tokens.Doc(
        spacy.blank("de").vocab,
        words=["Alte", "Häuser", "rote", "Türen", "alte", "Häuser"],
        lemmas=["alt", "Haus", "rot", "Tür", "alt", "Haus"],
        tags=["ADJA", "NN"] * 3,
        sent_starts=[True, False, False, False, True, False],
    )
    assert pairs_of(doc) == pairs_of(doc.sents) == {"alt Haus": 2, "rot Tür": 1}
    assert pairs_of(doc[2:4]) == {"rot Tür": 1}
    frame = pd.DataFrame({"text": [HOUSE * 20, None, DOOR]})
    assert pairs_of(frame.text) == {"alt Haus": 20, "rot Tür": 1}
    assert sample_model.frames(["Haar", "Wein"]) == sample_model.frames("Haar", "Wein")


def test_a_paragraph_longer_than_spacy_takes(write):
    pipeline = pytest.importorskip("spacy").blank("de")
    rules = pipeline.add_pipe("attribute_ruler")
    rules.add([[{"ORTH": "altes"}]], {"TAG": "ADJA", "LEMMA": "alt"})
    rules.add([[{"ORTH": "Haus"}]], {"TAG": "NN", "LEMMA": "Haus"})
    pipeline.to_disk("rules")
    corpus = wortfeld.index(write("a", HOUSE.replace("\n", " ") * 45_000), annotator="spacy:rules")
    assert (pairs_of(corpus), len(list(corpus.paragraphs()))) == ({"alt Haus": 45_000}, 1)


def test_no_output_replaces_a_text_of_the_index_that_is_read(cli, write):
    wortfeld.index(write("a.txt", HOUSE), "index")
    assert "a text of the index" in cli("pairs", "index", "-o", "a.txt", status=2).stderr
