"""A corpus's documents, and the choice among them."""

import random
from pathlib import Path

import pandas as pd
import pytest

import wortfeld
from published import PAIRS, RECORDS, json_lines, tei
from toy import RATINGS, compound_corpus, conllu, pairs_of
from wortfeld import InputError, Reading
from wortfeld.corpus.inputs import Inputs
from wortfeld.corpus.sources import DOCUMENT_MARK

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("year>=2020", "bc"),
        (["year > 2019", "year<2021"], "b"),
        ("party=SPD", "a"),
        ("party!=SPD", "bc"),
        ("party=", "b"),
        (["party=SPD", "party='FDP'"], "ac"),
        ("document=c", "c"),
    ],
)
def test_a_selection_is_the_corpus_of_its_documents(write, where, expected):
    corpus = wortfeld.index(write("all", json_lines()), "index")
    alone = wortfeld.index(write("some", json_lines(r for r in RECORDS if r["id"] in expected)))
    for source in (corpus, "all"):
        assert wortfeld.documents(source, where=where) == alone.documents()
        assert pairs_of(source, where=where) == pairs_of(alone)
        chosen = wortfeld.index(source, where=where)
        assert (chosen.path / "types.tsv").read_bytes() == (alone.path / "types.tsv").read_bytes()
        assert chosen.frequencies.tolist() == alone.frequencies.tolist()


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("partei=SPD", "there are document, words, id, year, party"),
        ("party=CDU", "are SPD, FDP"),
        ("party", "no condition"),
        ("party>3", "no number"),
    ],
)
def test_a_selection_that_cannot_be_meant_is_refused(write, where, message):
    with pytest.raises(InputError, match=message):
        wortfeld.pairs(write("all", json_lines()), where=where)


def test_dates_compare_by_their_year_or_month(write):
    dated = [{**r, "date": f"{r['year']}-06-30"} for r in RECORDS]
    assert wortfeld.documents(write("all", json_lines(dated)), where="date<=2020")["id"] == [
        "a",
        "b",
    ]


def test_dates_with_the_day_first_compare_as_dates_or_not_at_all(write):
    def dated(form):
        return write(
            "all",
            json_lines({**r, "date": form.format(2040 - r["year"], r["year"])} for r in RECORDS),
        )

    for condition in ("date>=1.1.2020", "date>=2020", "date>2019-12"):
        assert wortfeld.documents(dated("{}.6.{}"), where=condition)["id"] == ["b", "c"]
    with pytest.raises(InputError, match="more than one way"):
        wortfeld.documents(dated("{}/6/{}"), where="date>=2020")


def test_parts_of_a_file_add_up_and_count_once(write):
    path = write("all", json_lines())
    wortfeld.index(path, "early", where="year<=2020")
    wortfeld.index(path, "late", where="year>=2020")
    assert pairs_of(["early", "late"]) == pairs_of(["early", path]) == PAIRS
    wortfeld.index(path, "steps", where="id=b")
    assert wortfeld.index(path, "steps", add=True, where="id=c").documents()["id"] == ["b", "c"]
    for _ in range(2):
        assert pairs_of(wortfeld.index(path, "steps", add=True)) == PAIRS


def test_one_part_of_a_file_does_not_replace_another_unasked(write):
    for name in "ab":
        wortfeld.index(write("all", json_lines()), name, where=f"id={name}")
    with pytest.raises(InputError, match="would drop"):
        wortfeld.index("a", "b")
    assert wortfeld.index(["a", "b"], "b").documents()["id"] == ["a", "b"]


def test_a_document_keeps_its_identifier(write):
    frame = pd.DataFrame(RECORDS).rename(columns={"id": "ID"}).set_index("ID")
    assert wortfeld.documents(frame)["document"] == ["a", "b", "c"]
    novel = tei("<p>Das ist ein altes Haus.</p>").replace("<TEI ", '<TEI xml:id="rosen" ')
    assert wortfeld.documents(write("novel", novel))["document"] == ["rosen"]


def test_choosing_never_drops_what_an_index_has_unasked(write, cli):
    wortfeld.index(write("all", json_lines()), "index")
    assert "--replace" in cli("index", "index", "-o", "index", "--where", "id=a", status=2).stderr
    more = [{**record, "id": record["id"] + "2"} for record in RECORDS]
    cli("index", write("more", json_lines(more)), "-o", "index", "--add", "--where", "year=2021")
    assert cli("documents", "index", "--where", "year>2020").stdout.count("FDP") == 2
    assert wortfeld.documents("index")["id"] == ["a", "b", "c", "c2"]


def test_metadata_names_files_or_patterns(write):
    for name, record in zip(("novels/a.txt", "novels/b.txt", "news/c.txt"), RECORDS, strict=True):
        write(f"texts/{name}", record["text"].replace("-\n", ""))
    table = write(
        "texts/metadata.csv", "Datei;genre;year\nnovels/*;Roman;\nb;;1900\nc.txt;Zeitung;2000\n"
    )
    found = wortfeld.index("texts", "index", metadata=table).documents()
    assert (found["genre"], found["year"]) == (["Zeitung", "Roman", "Roman"], [2000, None, 1900])
    assert pairs_of("index", where="genre=Roman") == {"alt Haus": 1, "rot Tür": 1}
    with pytest.raises(InputError, match="no row of the metadata names a file"):
        wortfeld.index("texts", metadata=write("other.csv", "file,genre\nx.txt,Roman\n"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("korap-two-texts.conllu", {"document": ["X01_A00.00001", "X01_A00.00002"]}),
        ("entities.vrt", {"id": ["a"]}),
        ("wikiextractor.txt", {"title": ["Altes Haus"]}),
        ("wiki-gaps.xml", {"title": ["T"]}),
        ("sdewac.txt", {"source": [11, 12], "year": [2007, 2007]}),
        ("europarl.txt", {"NAME": [None, "Vorsitz"], "words": [4, 16]}),
    ],
)
def test_each_format_gives_its_documents(name, expected):
    assert wortfeld.documents(CASES / name).select(*expected).columns == expected


def test_documents_survive_chunks_shards_and_outside_taggers(write):
    many = [{"id": n, "text": f"Das ist das alte Haus {n}. " * (n % 50)} for n in range(1500)]
    found = wortfeld.documents([write("many", json_lines(many)), write("few", json_lines())])
    assert found["words"] == [9, 8, 8, *(6 * (n % 50) for n in range(1500))]
    assert wortfeld.documents("few", annotator="hanta") == wortfeld.documents("few")


def test_a_document_that_every_line_names_stays_whole_for_an_outside_tagger(write):
    lines = f'<source="11"/>\t<error="{"0" * 1000}"/>\tDas ist ein Haus .\n' * 600
    batches = Inputs(write("long", lines), Reading()).sources[0].paragraphs()
    marks = [sum(text.startswith(DOCUMENT_MARK) for text in batch) for batch in batches]
    assert marks == [1, 0, 0]


def test_resampling_goes_by_documents_where_there_are_enough(write):
    """One text uses *Löwenzahn* as no other does, and is one witness however long it is."""
    usual = [
        conllu(*(f"{form} {lemma} _ {tag}" for form, lemma, tag in s)) for s in compound_corpus()
    ]
    draw = random.Random(0)
    odd = [
        conllu(
            *(
                f"{w} {w} _ NN"
                for w in draw.sample(["Löwenzahn", "Mähne", "Beute", "Steppe", "Rudel", "Käfig"], 6)
            )
        )
        for _ in range(300)
    ]
    parts = ["# newpar\n".join(usual[at : at + 60]) for at in range(0, 3000, 60)] + [
        "# newpar\n".join(odd)
    ]

    def width(joint):
        scores = wortfeld.compositionality(write("corpus", joint.join(parts)), RATINGS)
        return scores["modifier_high"][1] - scores["modifier_low"][1]

    assert width("# newdoc\n") > 1.5 * width("# newpar\n")
