"""Corpora as they are published, their documents, and the choice among those."""

import io
import json
import random
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import wortfeld
from toy import RATINGS, compound_corpus, conllu, pairs_of
from wortfeld import InputError, Reading
from wortfeld.corpus.inputs import Inputs
from wortfeld.corpus.sources import DOCUMENT_MARK

CASES = Path(__file__).with_name("cases")
RECORDS = [
    {"id": "a", "year": 2019, "party": "SPD", "text": "Das ist ein altes Haus.\nEs ist nicht neu."},
    {"id": "b", "year": 2020, "party": None, "text": 'Sie sagt: "Das ist, ja, eine rote Tür."'},
    {"id": "c", "year": 2021, "party": "FDP", "text": "Ich sehe den grü-\nnen Baum.\n\nSo ist es."},
]
PAIRS = {"alt Haus": 1, "rot Tür": 1, "grün Baum": 1}
HEADER = """<teiHeader><fileDesc><titleStmt><title>Rote Rosen</title><title>Roman</title>
<author><persName><forename>Anna</forename><surname>Alt</surname></persName><idno>7</idno></author>
</titleStmt><publicationStmt><date when="2021"/></publicationStmt>
<sourceDesc><bibl><date>1950</date></bibl><bibl type="firstEdition"><date>1897/98</date></bibl>
</sourceDesc></fileDesc></teiHeader>"""


def tei(body):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text><body>{body}</body></text></TEI>'
    )


def json_lines(records=RECORDS):
    return "".join(json.dumps(record) + "\n" for record in records)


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


def test_a_document_keeps_its_identifier(write):
    frame = pd.DataFrame(RECORDS).rename(columns={"id": "ID"}).set_index("ID")
    assert wortfeld.documents(frame)["document"] == ["a", "b", "c"]
    novel = tei("<p>Das ist ein altes Haus.</p>").replace("<TEI ", '<TEI xml:id="rosen" ')
    assert wortfeld.documents(write("novel", novel))["document"] == ["rosen"]


def test_a_tei_author_has_no_say_in_the_year(write):
    source = "<bibl><author>Alt (<date>1849</date>)</author><date>1898</date></bibl>"
    novel = re.sub("<bibl>.*</bibl>", source, tei("<p>Das ist ein altes Haus.</p>"))
    novel = re.sub("(<forename>.*</forename>)(<surname>.*</surname>)", r"\2\1", novel)
    found = wortfeld.documents(write("novel", novel))
    assert (found["author"], found["year"]) == (["Alt, Anna"], [1898])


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
        yield corpus.examples(min(nouns, key=lambda noun: (-len(noun), noun)))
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
    assert refused > 15 and (answered > 20 or name != "tokens.u32")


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
