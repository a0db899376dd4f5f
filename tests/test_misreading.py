"""Ordinary files that are easy to misread. Each is read rightly, or refused by its cause."""

import bz2
import gzip
import logging
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest

import wortfeld
from toy import conllu, lemmas_of, pairs_of
from wortfeld import InputError
from wortfeld.io import schemas
from wortfeld.io.tables.parsing import as_table

CASES = Path(__file__).with_name("cases")
GERMAN = "Die Kinder spielen in dem großen Garten, während ihre Mutter das Essen kocht.\n"


def listed(text):
    return set(filter(None, text.split(", ")))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hdt-unknown.conllu", "neu Netzsoftware"),
        ("upos-selten.conllu", "Wiener Haus"),
        ("ner-column.vrt", "alt Haus"),
        ("morph-column.vrt", "alt Haus"),
        ("conll2000-chunk.txt", "old house"),
        ("plus-mwt.conllup", "alt Haus"),
        ("plus-nolemma-ne.conllup", "alt Haus"),
        ("plus-reordered10.conllup", "alt Haus"),
        ("plus-subset.conllup", "alt Haus"),
        ("claws5.vrt", "old house, green valley"),
        ("bnc-c5-class.vrt", "old house, green valley"),
        ("coca-wlp.txt", "old house"),
        ("rftagger.vrt", "alt Haus"),
        ("korap-base.conllu", "alt Haus"),
        ("entities.vrt", "neu F&E-Abteilung, gut Rock'n'Roll"),
        ("wiki-gaps.xml", "neu Museum, alt Rathaus, klein Haus, kurz Treffen"),
        ("wiki-model-json.xml", ""),
        ("wiki-mapframe.xml", "alt Haus"),
        ("ngram-en-2020.txt", "red rose, red apple, red cheek"),
        ("ngram-de-to.txt", "toll Idee, tot Tier"),
        (
            "spelling.txt",
            "aussehend Mann, spannend Thriller, breit Chaussee, karthagisch Feldherr, "
            "mächtig Thor, sympathisierend Bürger",
        ),
        (
            "dutch.txt",
            "zwart kat, oud bank, groot huis, lekker maaltijd, machtig koning, "
            "prachtig kasteel, mooi dag, nederlands regering, twee kamer",
        ),
        ("pzstd.txt.zst", "alt Haus, rot Rose"),
        ("long31.txt.zst", "alt Haus, rot Rose"),
        ("padded.gz", "alt Haus, rot Rose"),
        ("quoted-comma-nl.csv", "alt Haus, rot Rose"),
        ("hidden-first.xlsx", "alt Haus, rot Rose"),
        (
            "pairs-later-sheet.xlsx",
            "groß Haus, grün Bäume, heiß Tee, kalt Wasser, klein Kind, süß Äpfel",
        ),
    ],
)
def test_pairs(name, expected):
    assert pairs_of(CASES / name).keys() == listed(expected)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("plus-reordered10.conllup", "alt Haus"),
        ("plus-subset.conllup", "alt Haus"),
        ("conll09-gold.txt", "alt Haus"),
        ("conllx-en-nmod.conll", "old house"),
    ],
)
def test_parses(name, expected):
    for source in (CASES / name, wortfeld.index(CASES / name)):
        assert pairs_of(source, relation="amod") == {expected: 1}


@pytest.mark.parametrize(
    ("name", "n_words", "paragraphs"),
    [
        ("plus-mwt.conllup", 6, 1),
        ("korap-two-texts.conllu", 4, 2),
        ("europarl.txt", 20, 3),
        ("wikiextractor.txt", 10, 1),
        ("sdewac.txt", 17, 2),
        ("leipzig-sentences.txt", 32, 4),
        ("wiki-mapframe.xml", 3, 1),
    ],
)
def test_only_the_text_counts(name, n_words, paragraphs):
    corpus = wortfeld.index(CASES / name)
    assert (corpus.n_words, len(list(corpus.paragraphs()))) == (n_words, paragraphs)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("leipzig-words.txt", "a list or table"),
        ("french.txt", r"another language \(French\)"),
        ("count-1125.tsv", "line 2.*--decimal"),
    ],
)
def test_refusals(name, message):
    with pytest.raises(InputError, match=message):
        wortfeld.pairs(CASES / name)


def test_the_option_settles_an_ambiguous_number():
    path = CASES / "count-1125.tsv"
    assert pairs_of(path, decimal="point")["heiß Tee"] == 1.125
    assert pairs_of(path, decimal="comma")["heiß Tee"] == 1125


@pytest.mark.parametrize(
    ("name", "verbs"), [("tueba.conll", {"ankommen"}), ("particle-in-lemma.conllu", {"ankommen"})]
)
def test_a_particle_that_the_lemma_has_is_not_added_again(name, verbs):
    lemmas = lemmas_of(wortfeld.index(CASES / name))
    assert {lemma for lemma in lemmas if "komm" in lemma} == verbs
    assert not any("%" in lemma or "#" in lemma for lemma in lemmas)


@pytest.mark.parametrize(
    ("form", "stated", "expected"),
    [
        ("Kopfgruppen", "Kopf_Gruppe", "Kopfgruppe"),
        ("Arbeitsplätze", "Arbeit#Platz", "Arbeitsplatz"),
        ("Autobahnen", "Auto<#>bahn", "Autobahn"),
        ("Hausboote", "Haus|boot", "Hausboot"),
        ("Banken", "Bank_1", "Bank"),
        ("Haustüren", "Tür", "Haustür"),
        ("Häuser", "haus", "Haus"),
        ("Häuser", "UNKNOWN", "Haus"),
        ("Häuser", "<unk>", "Haus"),
        ("Unknowns", "Unknown", "Unknown"),
        ("C#-Kurse", "C#-Kurs", "C#-Kurs"),
        ("Nullen", "Null", "Null"),
    ],
)
def test_lemma_conventions(form, stated, expected):
    tokens = [("die", "der", "ART"), ("alten", "alt", "ADJA"), (form, stated, "NN")]
    assert pairs_of([tokens], lang="de") == {f"alt {expected}": 1}


@pytest.mark.parametrize("lemma", ["selten", "_"])
def test_a_stem_that_looks_inflected_is_not_attributive(write, lemma):
    tokens = "macht machen VERB _", f"selten {lemma} ADJ _", "Lärm Lärm NOUN _"
    assert pairs_of(
        write("corpus", conllu(*tokens, "leise leise ADJ _", "Musik Musik NOUN _"))
    ) == {"leise Musik": 1}


@pytest.mark.parametrize(
    "content",
    [
        "Sie\nkauft\ndas\nalte\nHaus\n.\n",
        "<s>\nSie\nkauft\ndas\nalte\nHaus\n</s>\n",
        "alte\tADJA\talte\nHäuser\tNN\thäuser\n",
        "Sie\tpper\nkauft\tvvfin\nalte\tadja\nHäuser\tnn\n",
        "alte\tADJA.Pos.Nom\talt\nHäuser\tNN.Nom.Pl\tHaus\n",
        "# global.columns = FORM UPOS\nalte\tADJ\nHäuser\tNOUN\n",
        conllu("alte alt ADJ Afp", "Häuser Haus NOUN Ncn"),
        '"1";"Sie kauft das alte Haus."\n',
        "Anna:\tSie kauft das alte Haus.\n",
        "•\tSie kauft das alte Haus.\n",
        "Dy\tART\tDy\nallte\tXY\talte\nalten\tADJA\talten\nHäuser\tNN\tHäuser\n",
        "<p>Sie kauft das <b>al</b>te Haus.</p>\n",
    ],
)
def test_other_layouts_of_tokens(write, content):
    assert pairs_of(write("corpus", content)) == {"alt Haus": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("das\tTdn\tder\nalte\tAfp\talt\nHaus\tNcn\tHaus\n.\tZ\t.\n", "tags such as Tdn, Afp"),
        (conllu("alte alt A Afp", "Häuser Haus N Ncn"), "tags such as Afp, Ncn"),
        (conllu("alte B-NP ADJ ADJA", "Häuser I-NP NOUN NN"), "do not resemble their forms"),
        (conllu(*(f"{w} {w} X XY" for w in GERMAN.split())), "no noun"),
        ("der\tART\t50\nHaus\tNN\t12\nHund\tNN\t9\n", "a list or table"),
        (f"id,party,speech\n1,A,{GERMAN}2,B,{GERMAN}", "table of `id party speech`"),
        (f"2020\tBerlin\t{GERMAN}" * 3, "fields beside their text"),
        (f"<brief>\n<autor>Anna Alt</autor>\n{GERMAN}</brief>\n", "line 2.*markup"),
        (f"2020,Berlin,{GERMAN}" * 3, "fields beside their text"),
        ("Titel\n" + f"1\t{GERMAN}" * 3, "line 1: this line has no number"),
        ("Häuser\tHaus\t12\nAutos\tAuto\t5\n", "no adjective with its noun"),
        ("Haus\talt\t3\nAuto\tneu\t5\n", "no adjective with its noun"),
        ("0,1,2\nalt,Haus,3\nneu,Auto,5\nrot,Hut,1\n", "may be a header"),
        ("Das|ART|die alte|ADJA|alt Haus|NN|Haus\n", "tagged text"),
        ("", "the file is empty"),
        ("Winter\n", "--lang"),
        (
            "Oggi i bambini giocano nel grande giardino mentre la madre prepara la cena. " * 3,
            "Ital",
        ),
        (
            (CASES / "plus-mwt.conllup").read_text() + "# global.columns = ID FORM UPOS LEMMA\n",
            "line 11: the columns change",
        ),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        wortfeld.pairs(write("corpus", content))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Ein altes<ref>neue Quelle</ref> Haus.", "alt Haus"),
        ("Das neue\n{{lang|en|Gate}} Berlins.", ""),
        ("Das neue [[Datei:x.png|20px]] Berlins.", ""),
        ("Das neue [https://example.org] Berlins.", ""),
        ("Das [https://example.org [[alt]]e Haus] steht.\n[[en:Red Rose]]", "alt Haus"),
        ("Das neue <unheard>rote Rose</unheard> Berlins.", ""),
        ("<div>Das neue</div><div>Berlin ist ein altes [[Dorf]]<nowiki/>.</div>", "alt Dorf"),
    ],
)
def test_wiki_markup_neither_loses_a_pair_nor_invents_one(write, markup, expected):
    page = f"<page><ns>0</ns><revision><text>{escape(markup)}</text></revision></page>"
    dump = write("dump", f'<mediawiki xml:lang="de">\n{page}\n</mediawiki>')
    assert pairs_of(dump).keys() == listed(expected)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_only_zeros_may_follow_a_compressed_stream(write, compress):
    member = compress(GERMAN.encode())
    assert pairs_of(write("padded", (member + bytes(70_000)) * 2)) == {"groß Garten": 2}
    with pytest.raises(InputError, match="damaged"):
        wortfeld.pairs(write("garbled", member + b"\0\0more text"))


def test_a_sheet_among_several_must_be_named():
    book = openpyxl.Workbook()
    for title, noun in (("Romane", "Haus"), ("Reden", "Gesetz")):
        sheet = book.create_sheet(title)
        sheet.append(["adjective", "noun", "count"])
        sheet.append(["alt", noun, 3])
    book.save("book.xlsx")
    with pytest.raises(InputError, match=r"\(Romane, Reden\).*--sheet"):
        wortfeld.pairs("book.xlsx")
    assert pairs_of("book.xlsx", sheet="Reden") == {"alt Gesetz": 3}


def test_a_header_is_no_item():
    assert as_table(CASES / "items-header.txt", schemas.ITEMS)["expression"] == [
        "Apfelbaum",
        "Löwenzahn",
    ]
    with pytest.raises(InputError, match="line 1: `Eigenschaftswort Dimension` may be a header"):
        wortfeld.evaluate({"heiß": 1, "kalt": 1}, CASES / "gold-header.tsv")


def test_a_total_is_no_item(write):
    ratings = "expression;rating\nHaustür;5\nEisbär;2\n"
    assert len(as_table(write("mean", ratings + "Mittelwert;3,5\n"), schemas.ITEMS)) == 2
    with pytest.raises(InputError, match=r"line 4.*may be a total"):
        as_table(write("other", ratings + "Mittelwert;6\n"), schemas.ITEMS)
    assert len(as_table(write("list", "Haustür\nMittelwert\n"), schemas.ITEMS)) == 2
    counts = "adjective,noun,count\nalt,Haus,3\ntotal,Krieg,2\nSumme,-,5\n"
    assert pairs_of(write("counts", counts)) == {"alt Haus": 3, "total Krieg": 2}


def test_every_run_says_what_it_read(write, caplog):
    with caplog.at_level(logging.INFO):
        wortfeld.pairs([CASES / "claws5.vrt", write("table", "old\ttree\t2\n")])
    assert "as vertical with CLAWS tags (en)" in caplog.text
    assert "as a table of pair counts (en)" in caplog.text


def test_a_folder_of_text_keeps_out_what_is_none(write, tmp_path, caplog):
    write("texts/a.txt", GERMAN)
    write("texts/a - Kopie.txt", GERMAN.replace("\n", "\r\n"))
    write("texts/metadata.csv", "file,author,year\na.txt,Alte Meister,1900\n")
    write("texts/pairs.txt", "adjective\tnoun\tcount\ngroß\tGarten\t1\n")
    write("texts/cover.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    (tmp_path / "texts/gone").symlink_to("nowhere")
    (tmp_path / "texts/loop").symlink_to("loop")
    assert pairs_of("texts") == {"groß Garten": 1}
    for name in ("a - Kopie.txt is a copy", "metadata.csv", "pairs.txt", "cover.png", "gone"):
        assert name in caplog.text


def test_one_stray_file_among_very_many_is_read_and_named(write, caplog):
    for number in range(120):
        write(f"texts/{number}", f"{GERMAN * 12}Das war Nummer {number}.")
    write("texts/song", (CASES / "french.txt").read_bytes())
    assert pairs_of("texts")["groß Garten"] == 1440
    assert "song is in another language (French)" in caplog.text
    with pytest.raises(InputError, match="song is in another language"):
        wortfeld.pairs(["texts/1", "texts/song"])


def test_files_that_only_begin_alike_both_count(write):
    start = GERMAN * 4000
    assert pairs_of([write("a", start + "Ein Ende."), write("b", start + "Kein Ende.")]) == {
        "groß Garten": 8000
    }


def test_sorted_ngrams_show_their_language_past_their_first_lines(write):
    nouns = ["house", "tree", "garden", "street", "window", "child", "water", "horse", "church"]
    grams = ["!_. !_."] * 20 + [f"old_ADJ {noun}_NOUN" for noun in nouns]
    lines = (f"{gram}\t{year}\t1\t1\n" for gram in grams for year in range(1000, 2000))
    assert pairs_of(write("bigrams", "".join(lines))) == {f"old {noun}": 1000 for noun in nouns}
