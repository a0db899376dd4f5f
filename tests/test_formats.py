"""Records, TEI, Gutenberg, Word and PDF."""

import re

import pandas as pd
import polars as pl
import pytest

import wortfeld
from published import HEADER, PAIRS, RECORDS, json_lines, tei
from toy import pairs_of
from wortfeld import InputError


def words_of(corpus):
    return " ".join(" ".join(corpus.lemmas(words)) + "|" for words in corpus.paragraphs())


@pytest.mark.parametrize("kind", ["jsonl", "csv", "tsv", "xlsx", "parquet", "pandas", "polars"])
def test_records_in_any_container(write, kind):
    frame = pd.DataFrame(RECORDS)
    polars = pytest.importorskip("polars").DataFrame(RECORDS)
    given = {"pandas": frame, "polars": polars}.get(kind, name := f"speeches.{kind}")
    {
        "jsonl": lambda: write(name, json_lines()),
        "csv": lambda: frame.to_csv(name, index=False),
        "tsv": lambda: frame.to_csv(name, sep="\t", index=False),
        "xlsx": lambda: frame.replace("-\n", "", regex=True).to_excel(name, index=False),
        "parquet": lambda: polars.write_parquet(name),
    }.get(kind, lambda: None)()
    assert pairs_of(given) == PAIRS
    assert wortfeld.documents(given).columns == {
        "document": ["a", "b", "c"],
        "words": [9, 8, 8],
        **{name: [record[name] for record in RECORDS] for name in ("id", "year", "party")},
    }


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_records_as_people_type_them(write, end):
    rows = ["id, text", "a, Das ist ein altes Haus.", 'b, "Ja, das ist eine rote Tür."', ""]
    assert wortfeld.documents(write("typed.csv", end.join(rows).encode()))["words"] == [5, 6]
    assert pairs_of(write("records", json_lines().replace("\n", end).encode())) == PAIRS
    with pytest.raises(InputError, match="line 1: this is no JSON object"):
        wortfeld.pairs(write("records", f"// exported{end}{json_lines()}".encode()))


def test_the_text_may_have_another_name(write):
    path = write("speeches", json_lines().replace('"text"', '"speech"'))
    with pytest.raises(InputError, match="--text-column"):
        wortfeld.pairs(path)
    assert pairs_of(path, text_column="speech") == PAIRS


def test_a_bad_record_is_named_or_skipped(write, caplog):
    path = write("speeches", json_lines() + '{"id": "d", "text": 3}\n{"id\n')
    with pytest.raises(InputError, match="line 4: this record has no text"):
        wortfeld.pairs(path)
    for annotator in ("fast", "hanta"):
        caplog.clear()
        assert pairs_of(path, skip_bad_lines=True, annotator=annotator) == PAIRS
        assert caplog.text.count("skipped 2 bad lines") == 1
    with pytest.raises(InputError, match=r"line 2: .*quotation marks"):
        wortfeld.pairs(write("table.csv", "text,id\nDas ist, ja, ein altes Haus.,1\n"))


def test_a_workbook_has_the_texts_and_fields_of_its_records(write):
    records = [*RECORDS, {"id": "-d", "year": 1, "party": None, "text": "@anna Das ist gut."}]
    pd.DataFrame(records).to_excel("all.xlsx", index=False)
    assert wortfeld.annotate("all.xlsx") == wortfeld.annotate(write("all", json_lines(records)))


def test_a_lazy_frame_is_read_as_a_frame():
    assert pairs_of(pl.DataFrame(RECORDS).lazy()) == PAIRS


def test_a_long_identifier_stays_whole_in_a_workbook():
    wortfeld.Table({"id": [1234567890123456789]}).write("ids.xlsx")
    assert pd.read_excel("ids.xlsx", dtype=str, engine="openpyxl")["id"][0] == "1234567890123456789"


def test_a_tei_year_may_be_before_christ(write):
    source = '<bibl><date when="-0044"/></bibl>'
    text = re.sub("<bibl>.*</bibl>", source, tei("<p>Das ist ein altes Haus.</p>"))
    assert wortfeld.documents(write("text", text))["year"] == [-44]


def test_a_tei_author_has_no_say_in_the_year(write):
    source = "<bibl><author>Alt (<date>1849</date>)</author><date>1898</date></bibl>"
    novel = re.sub("<bibl>.*</bibl>", source, tei("<p>Das ist ein altes Haus.</p>"))
    novel = re.sub("(<forename>.*</forename>)(<surname>.*</surname>)", r"\2\1", novel)
    found = wortfeld.documents(write("novel", novel))
    assert (found["author"], found["year"]) == (["Alt, Anna"], [1898])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Ein altes<note>neue Quelle</note> Haus</p><p>Die Tür</p>", "ein alt Haus| der Tür|"),
        ("<sp><speaker>Prinz.</speaker><p>Ein <hi>al</hi>tes Haus</p></sp>", "ein alt Haus|"),
        ('<p>Ein al-<lb/>\n<pb/><fw>Kopf</fw>tes Ha\n<lb break="no"/> us</p>', "ein alt Haus|"),
        ("<lg><l>Ein altes</l><l>Haus</l></lg>", "ein alt Haus|"),
        (
            "<p>Ein <choice> <sic>Hans</sic> <corr>Haus</corr> </choice> im Tal</p>",
            "ein Haus in Tal|",
        ),
        ("<p>Ein <choice><reg>Haus</reg><orig>Hauß</orig></choice> &amp; Tal</p>", "ein Haus Tal|"),
        ("<p>Ein <app><rdg>Haus</rdg><rdg>Tal</rdg></app><del>Hut</del></p>", "ein Haus|"),
        (
            "<p><s><w lemma='alt' pos='ADJA'>alte</w>"
            "<w lemma='Haus' pos='NN'>Häu<lb/>ser</w><pc>.</pc></s></p>",
            "alt Haus|",
        ),
        ("<p><w lemma='alt'>altes</w><w lemma='Haus'>Haus</w><pc>.</pc></p>", "alt Haus|"),
        (
            "<p><w lemma='alt' msd='UPosTag=ADJ|Case=Nom'>altes</w>"
            "<w lemma='Haus' msd='UPosTag=NOUN'>Haus</w><pc>.</pc></p>",
            "alt Haus|",
        ),
    ],
)
def test_tei_is_read_as_a_reader_reads_it(write, body, expected):
    corpus = wortfeld.index(write("novel", tei(body)), lang="de")
    assert words_of(corpus).replace(" im ", " in ") == expected
    assert list(corpus.documents().select("title", "author", "year")) == [
        {"title": "Rote Rosen", "author": "Anna Alt", "year": 1897}
    ]


def test_a_tei_corpus_in_a_declared_encoding(write):
    text = tei("<p>Das ist eine rote Tür.</p>")
    xml = f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<teiCorpus>{HEADER}{text * 2}</teiCorpus>'
    path = write("corpus", xml.encode("latin-1"))
    assert (pairs_of(path), wortfeld.documents(path)["year"]) == ({"rot Tür": 2}, [1897, 1897])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tei("<p>Ein Haus</p>")[:-9], "malformed"),
        (tei("<p>Ein <hi>Haus</p></hi>"), "line 5.*closes nothing"),
        ('<!DOCTYPE TEI [<!ENTITY a "aa">]>' + tei("<p>&a;</p>"), "no standard entity"),
        (tei("<div>" * 2000), "1,000 levels"),
    ],
    ids=["cut", "crossed", "entity", "deep"],
)
def test_bad_tei_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        wortfeld.pairs(write("novel", content), lang="de")


def test_a_gutenberg_text_has_no_licence(write):
    licence = (
        "This eBook is for the use of anyone anywhere at no cost and with no restrictions.\n" * 30
    )
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK HAUS ***\n"
    text = "\nProduced by kind volunteers\nand others\n\nDas ist ein _altes_\nHaus.\n\n"
    text += "[Illustration: Ein\nbuntes Bild]\n\n"
    book = f"{licence}Title: Haus\n       und Hof\nAuthor: Anna Alt\n"
    book += f"{mark.format('START')}{text}{mark.format('END')}{licence}"
    corpus = wortfeld.index(write("book", book))
    assert (pairs_of(corpus), corpus.n_words) == ({"alt Haus": 1}, 5)
    assert corpus.documents()["author"] == ["Anna Alt"]
    assert corpus.documents()["title"] == ["Haus und Hof"]


def test_what_word_has_moved_counts_once():
    docx = pytest.importorskip("docx")
    document, namespace = docx.Document(), docx.oxml.ns.nsdecls("w")
    run = "<w:r><w:t>Das ist ein altes</w:t><w:cr/><w:t>Haus.</w:t></w:r>"
    for change in "moveFrom", "moveTo":
        moved = docx.oxml.parse_xml(f"<w:{change} {namespace}>{run}</w:{change}>")
        document.add_paragraph()._p.append(moved)
    document.save("text.docx")
    assert pairs_of("text.docx", lang="de") == {"alt Haus": 1}


def test_word_and_pdf():
    document = pytest.importorskip("docx").Document()
    document.core_properties.title = "Haus"
    document.sections[0].header.paragraphs[0].text = "Ein kurzer Kopf"
    document.add_paragraph("Das ist ein al").add_run("tes Haus.").bold = True
    document.save("text.docx")
    assert pairs_of("text.docx") == {"alt Haus": 1}
    assert wortfeld.documents("text.docx")["title"] == ["Haus"]

    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with PdfPages("text.pdf") as pdf:
        for number, noun in enumerate(["Haus", "Dorf", "Schiff"], start=1):
            page = Figure()
            lines = [
                "Kurzer Kopf",
                "Und dann sahen wir in der Ferne ein al-",
                f"tes {noun} und gingen an ihm vorbei.",
                str(number),
            ]
            for at, line in enumerate(lines):
                page.text(0.1, 0.9 - at / 20, line)
            pdf.savefig(page)
    assert pairs_of("text.pdf") == {"alt Haus": 1, "alt Dorf": 1, "alt Schiff": 1}
