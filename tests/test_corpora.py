import bz2
import gzip
import lzma
import resource
import textwrap
from xml.sax.saxutils import escape

import pytest

import wortfeld
from toy import conllu, pairs_of
from wortfeld import InputError

TEXT = "Ein altes Haus steht am grünen Fluss. Die süßen Äpfel sind reif.\n"
PAIRS = {"alt Haus": 1, "grün Fluss": 1, "süß Apfel": 1}
OLD_HOUSE = conllu("alte alt ADJ ADJA", "Häuser Haus NOUN NN")


def dump(*pages):
    body = "".join(
        f"<page>\n<ns>{ns}</ns>{more}<revision><text>{escape(text)}</text></revision>\n</page>\n"
        for ns, more, text in pages
    )
    return f"<mediawiki>\n{body}</mediawiki>\n"


def frequency(corpus, lemma):
    return sum(match.frequency for match in corpus.find([lemma])[lemma] if match.lemma == lemma)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("rote Rose\t1990\t3\t2\nrote Rose\t1991\t4\t1\n", {"rot Rose": 7}),
        ("rote Rose\t1990,3,2\t1991,4,1\t1992,1,1\n", {"rot Rose": 8}),
        (
            "".join(
                f"{ngram}\t1990\t50\t9\n"
                for ngram in (
                    "rote Rose",
                    "rote_ADJ Rose_NOUN",
                    "rote Rose_NOUN",
                    "_ADJ_ Rose",
                    "die rote Rose",
                    "rote Rose ist",
                    "in Rose",
                )
            ),
            {"rot Rose": 50},
        ),
        (
            "die rote Rose\t1990\t2\t1\neine rote Rose\t1990\t3\t1\nden roten Rosen\t1990\t4\t1\n",
            {"rot Rose": 9},
        ),
        (
            "1-2\tim"
            + "\t_" * 8
            + "\n"
            + conllu(
                "in in ADP APPR", "dem der DET ART", "alten alt ADJ ADJA", "Haus Haus NOUN NN"
            ).replace("4\t", "3.1\twar" + "\t_" * 8 + "\n4\t"),
            {"alt Haus": 1},
        ),
        (
            conllu(
                "alte alt _ ADJA", "Häuser Haus _ NN", "schnell schnell _ ADJD", "Brot Brot _ NN"
            ),
            {"alt Haus": 1},
        ),
        (
            conllu(
                "alte alt ADJ _", "Häuser Haus NOUN _", "schnell schnell ADJ _", "Brot Brot NOUN _"
            ),
            {"alt Haus": 1},
        ),
        (
            conllu("alte _ _ JJ", "Häuser Haus _ NNS", "schnell schnell _ JJ", "Brot Brot _ NN"),
            {"alt Haus": 1},
        ),
        (
            conllu(
                "gesunkenen sinken ADJ ADJA",
                "Preise Preis NOUN NN",
                "steigende steigen ADJ ADJA",
                "Flut Flut NOUN NN",
            ),
            {"gesunken Preis": 1, "steigend Flut": 1},
        ),
        ("grüner\tADJA\tgrün\nQuarkfarn\tNN\t<unknown>\n", {"grün Quarkfarn": 1}),
        ("|\t$(\t|\nguten\tADJA\tgut\nWeinen\tNN\tWein|Weinen\n", {"gut Wein": 1}),
        (
            "<s>\nschönes\tADJA\tschön\n<ne>\nBad Tölz\tNE\tBad Tölz\n</ne>\n</s>\n",
            {"schön Bad Tölz": 1},
        ),
        ("<s>\nalte\tADJA\talt\n</s>\n<s>\nHäuser\tNN\tHaus\n</s>\n", {}),
        ("alte\talt\tADJA\nHäuser\tHaus\tNN\n", {"alt Haus": 1}),
        (
            "alte\tADJA\tADJ\tZ1\talte\talt\nHäuser\tNN\tNOUN\tZ2\tHäuser\tHaus\nHaus\tNN\tNOUN\tZ2\tHaus\tHaus\n",
            {"alt Haus": 1},
        ),
        ("1\talte\tADJA\n2\tHäuser\tNN\n", {"alt Haus": 1}),
        ("1-1\t0-4\talte\tADJA\talt\n1-2\t5-11\tHäuser\tNN\tHaus\n", {"alt Haus": 1}),
        ("alte\tADJA\talt-j\nHäuser\tNN\tHaus-n\n", {"alt Haus": 1}),
        ("neue\tADJA\tneu\nTyp-Bs\tNN\tTyp-b\n", {"neu Typ-b": 1}),
        (OLD_HOUSE.replace("1\talte", "7_1\talte").replace("2\tH", "7_2\tH"), {"alt Haus": 1}),
        (
            "1_1\talte\talt\t_\tADJA\t_\t_\t_\t2\t_\tNK\t_\t_\t_\t_\n"
            "1_2\tHäuser\tHaus\t_\tNN\t_\t_\t_\t0\t_\t--\t_\t_\t_\t_\n",
            {"alt Haus": 1},
        ),
        (
            "1\talte\tADJA\talt\t_\t_\t2\t_\t_\t_\t_\n2\tHäuser\tNN\tHaus\t_\t_\t0\t_\t_\t_\t_\n",
            {"alt Haus": 1},
        ),
        (f"{OLD_HOUSE}\ufeff# text\n{OLD_HOUSE}\ufeff{OLD_HOUSE}", {"alt Haus": 3}),
        ("<?xml version='1.0'?>\n<!-- Auszug -->\n" + dump((0, "", TEXT)), PAIRS),
        ("Das gr\u00fcne Gras und das gru\u0308ne Gras.\n", {"grün Gras": 2}),
        ("Die großen Maße der großen Masse.\n", {"groß Maß": 1, "groß Masse": 1}),
        (
            "The old houses of the flooded valley are quiet.\n",
            {"old house": 1, "flooded valley": 1},
        ),
        (
            dump((0, "", "[[Datei:x.jpg|mini|links|Turm]] Ein altes Haus.<ref>Neue Zeitung</ref>")),
            {"alt Haus": 1},
        ),
        (
            dump(
                (
                    0,
                    "",
                    "{{Box|a={{b|roter Hut}}}}\n== Kurze Geschichte ==\n"
                    "Das '''alte''' [[Gebäude|Haus]].<!-- neue Tür -->\n{|\n| blaue Wand\n|}",
                ),
                (1, "", "Eine lange Diskussion."),
                (0, "<redirect/>", "#WEITERLEITUNG [[Kleines Dorf]]"),
            ),
            {"alt Haus": 1},
        ),
    ],
)
def test_formats_are_recognised_and_read(write, content, expected):
    assert pairs_of(write("corpus", content)) == expected


def test_ngram_years_and_layers(write):
    path = write("n", "die rote Rose\t1990,3,1\t2000,4,1\nrote_ADJ Rose_NOUN\t1990,5,1\t2000,6,1\n")
    assert pairs_of(path, years=(1995, 2005)) == {"rot Rose": 6}
    assert [pairs_of(path, ngram_layer=layer)["rot Rose"] for layer in ("pattern", "tagged")] == [
        7,
        11,
    ]


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: gzip.compress(data[:20]) + gzip.compress(data[20:]),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        # A zstd frame of one raw block.
        lambda data: (
            b"\x28\xb5\x2f\xfd\x20"
            + bytes([len(data)])
            + (len(data) * 8 + 1).to_bytes(3, "little")
            + data
        ),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(write, saved):
    assert pairs_of(write("corpus", saved(TEXT.encode()))) == PAIRS


@pytest.mark.parametrize("hyphen", "-‐¬⸗")
@pytest.mark.parametrize("line_end", ["\n", "\n\n", "\r\r\n"])
def test_wrapped_text_equals_unwrapped(write, hyphen, line_end):
    wrapped = textwrap.fill(TEXT * 40, 62).replace("altes Haus", f"al{hyphen}\ntes Haus", 1)
    text = f"Das ist ein neues\n\nBuch\n\n{wrapped}".replace("\n", line_end)
    assert pairs_of(write("corpus", text)) == dict.fromkeys(PAIRS, 40)


def test_headlines_between_blank_lines_stay_apart(write):
    headlines = "Regierung kauft den alten Hafen und plant einen neuen\n\n" * 20
    assert pairs_of(write("corpus", headlines)) == {"alt Hafen": 20}


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("shift", range(3))
def test_a_line_end_between_two_reads(write, line_end, shift):
    padding = "#" * (2**18 - OLD_HOUSE.index("\n") - len(line_end) - 1 - shift)
    path = write("corpus", f"{padding}\n{OLD_HOUSE}".replace("\n", line_end))
    assert pairs_of(path, format="conllu") == {"alt Haus": 1}


def test_conllu_plus_keeps_its_parse(write):
    plain = conllu("alte alt ADJ ADJA 3 amod", "im in ADP APPR 3 case", "Haus Haus NOUN NN 0 root")
    lines = ["1-2\tim" + "\t_" * 8, *plain.strip().split("\n")]
    path = write("corpus", "".join(f"{line}\t*\n" for line in lines))
    assert pairs_of(path, relation="amod") == {"alt Haus": 1}
    assert wortfeld.index(path).n_words == 3


def test_another_encoding_is_named_by_line(write):
    path = write("corpus", ("Gut.\n" + TEXT).encode("latin-1"))
    with pytest.raises(InputError, match=r"corpus, line 2.*--encoding"):
        wortfeld.pairs(path)
    assert pairs_of(path, encoding="latin-1") == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TEXT.encode())[:-9],
        lzma.compress(TEXT.encode())[:-9],
        dump((0, "", TEXT))[:-25],
    ],
)
def test_a_file_cut_short_is_an_error(write, content):
    with pytest.raises(InputError, match="whole copy"):
        wortfeld.pairs(write("corpus", content))


def test_a_bad_line_is_named_or_skipped(write, caplog):
    broken = OLD_HOUSE.replace("\n2", "\n2\ta\tb\tc\td\te\tf\n3")
    path = write("corpus", OLD_HOUSE * 20_000 + broken)
    with pytest.raises(InputError, match=r"corpus, line 60002.*has 7"):
        wortfeld.pairs(path)
    assert pairs_of(path, skip_bad_lines=True) == {"alt Haus": 20_000}
    assert "skipped 1 bad line" in caplog.text


def test_many_files_under_a_limit_on_open_ones(write, cli):
    for number in range(200):
        write(f"shards/{number}.conllu", f"# sent_id = {number}\n{OLD_HOUSE}")
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))}
    cli("index", "shards", "-o", "index", **limited)
    assert {cli("pairs", path, **limited).stdout for path in ("shards", "index")} == {
        "adjective\tnoun\tcount\tlog_dice\nalt\tHaus\t200\t14\n"
    }


@pytest.mark.parametrize("indexed", [False, True])
def test_relations(write, indexed):
    tokens = (
        "altes alt ADJ ADJA 5 amod",
        ", , PUNCT $, 3 punct",
        "schiefes schief ADJ ADJA 1 conj",
        "leeres leer ADJ ADJA 5 amod",
        "Haus Haus NOUN NN 0 root",
    )
    path = write("corpus", conllu(*tokens))
    found = [
        list(pairs_of(wortfeld.index(path) if indexed else path, relation=r))
        for r in ("adjacent", "stacked", "amod")
    ]
    assert found == [
        ["leer Haus"],
        ["alt Haus", "leer Haus", "schief Haus"],
        ["alt Haus", "leer Haus"],
    ]


def test_amod_needs_a_parse(write):
    with pytest.raises(InputError, match="needs a parse"):
        wortfeld.pairs(write("corpus", TEXT), relation="amod")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Sie hört heute auf. Sie hat aufgehört. Sie hört auf ihn.", [2, 1]),
        ("Sie hört, wenn er kommt, sofort auf.", [1, 0]),
        (
            conllu(
                "hört hören VERB _ 0 root", "auf auf ADP _ 1 compound:prt", "zu zu PART _ 1 mark"
            ),
            [1, 0],
        ),
    ],
)
def test_particles_are_rejoined(write, content, expected):
    corpus = wortfeld.index(write("corpus", content))
    assert [frequency(corpus, verb) for verb in ("aufhören", "hören")] == expected


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        ("a" * 70_000 + " b\n", "64 KiB"),
        (dump((0, "", "{{" * 2000)), "nested deeper"),
        (gzip.compress(b"a " * 40_000_000, 1), "64 MiB"),
    ],
    ids=["token", "nesting", "line"],
)
def test_limits_hold_under_a_cap_on_memory_and_time(write, cli, content, limit):
    capped = {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
        "timeout": 60,
    }
    assert (
        limit in cli("pairs", write("corpus", content), "--threads", 2, status=2, **capped).stderr
    )


@pytest.mark.parametrize("start", ["<!DOCTYPE html>", '<ns0:mediawiki xmlns:ns0="x">'])
def test_other_markup_is_not_read_as_prose(write, start):
    with pytest.raises(InputError, match="does not read"):
        wortfeld.pairs(write("page", f"{start}\n<p>Ein altes Haus</p>"))


def test_texts_in_memory_and_outside_taggers(write):
    spacy = pytest.importorskip("spacy")
    words = {"words": ["alte", "Häuser"], "lemmas": ["alt", "Haus"], "tags": ["ADJA", "NN"]}
    assert pairs_of([spacy.tokens.Doc(spacy.blank("de").vocab, **words)]) == {"alt Haus": 1}
    assert pairs_of([["Ein", "altes", "Haus", "."]]) == {"alt Haus": 1}
    assert pairs_of(write("corpus", TEXT), annotator="hanta") == PAIRS

    pipeline = spacy.blank("de")
    rules = pipeline.add_pipe("attribute_ruler")
    rules.add([[{"ORTH": "altes"}]], {"TAG": "ADJA", "LEMMA": "uralt"})
    rules.add([[{"ORTH": "Haus"}]], {"TAG": "NN", "LEMMA": "Haus"})
    pipeline.to_disk("pipeline")
    assert pairs_of("corpus", annotator="spacy:pipeline") == {"uralt Haus": 1}


@pytest.mark.parametrize(
    "line",
    [
        "  12 alt Haus",
        "alt;Haus",
        "altes ADJA alt",
        "altes/ADJA Haus/NN ./$.",
        "süße Äpfel\t2407",
        "   2407 süße\tÄpfel",
        "der süße Apfel\t1950\t2407",
        "der süße Apfel;1950;2.407;12",
        "ein ART ein\naltes ADJA alt\nHaus NN Haus",
        '"ein"\t"ART"\n"altes"\t"ADJA"\n"Haus"\t"NN"',
        "1  ein  ein  DET  ART  _  3  det\n2  altes  alt  ADJ  ADJA  _  3  amod",
        "Ein/ART altes/ADJA Haus/NN ./$. " * 20,
        "Ein_ART altes_ADJA Haus_NN ._$. " * 20,
        "rote_ADJ Rose_NOUN,1990,3,2",
    ],
)
def test_lists_are_not_read_as_prose(write, line):
    with pytest.raises(InputError, match="cannot read"):
        wortfeld.pairs(write("list", f"{line}\n" * 5))


@pytest.mark.parametrize(
    "line",
    ["17\tEin altes Haus.", "MD: Die CD liegt im alten Haus", "Ein altes Haus, gebaut um 1900"],
)
def test_prose_that_resembles_a_list_is_read(write, line):
    assert pairs_of(write("text", f"{line}\n" * 5))["alt Haus"] == 5


def test_a_soft_hyphen_at_the_end_of_a_line(write):
    assert pairs_of(write("text", "Ein altes Fach\u00ad\nwerk."), format="wrapped") == {
        "alt Fachwerk": 1
    }


def test_links_in_a_circle_are_followed_once(write, tmp_path):
    write("a/text", "Ein altes Haus.")
    write("b/text", "Das alte Haus.")
    for link, target in (("a/same", "a"), ("a/other", "b"), ("b/back", "a")):
        (tmp_path / link).symlink_to(tmp_path / target)
    assert pairs_of("a") == {"alt Haus": 2}


def test_a_file_in_another_language_is_named(write):
    wortfeld.index(write("german", "Das ist ein altes Haus.\n"), "index")
    write("english", "The old house is at the end of the road.\n" * 20)
    with pytest.raises(InputError, match=r"english is in another language \(en\)"):
        wortfeld.index("english", "index", add=True)
    assert wortfeld.index("english", "index", add=True, lang="de").n_words > 200


def test_a_foreign_preface_is_outvoted_and_an_even_mix_refused(write):
    german, english = "Das ist ein altes Haus.\n", "It is in the preface.\n"
    assert pairs_of(write("text", english * 30 + german * 300))["alt Haus"] == 300
    with pytest.raises(InputError, match="mixes German and English"):
        wortfeld.pairs(write("text", english * 100 + german * 100))


def test_a_tagged_file_has_the_language_of_its_tokens(write):
    translated = "# text_en = It is the door of the house\n" + conllu(
        "die der DET ART", "alte alt ADJ ADJA", "Tür Tür NOUN NN"
    )
    assert pairs_of(write("both/de", translated * 50)) == {"alt Tür": 50}
    write("both/en", conllu("the the DET DT") * 20)
    with pytest.raises(InputError, match="en is in another language"):
        wortfeld.pairs("both")


def test_a_table_of_spellings_has_the_last_word(write):
    spellings = write("spellings", "old\tnew\nTal\tThal\nThu\u0308r\tThu\u0308r\n")
    text = wortfeld.texts("Ein tiefes Tal und eine alte Thür.")
    assert pairs_of(text, spellings=spellings) == {"tief Thal": 1, "alt Thür": 1}


def test_a_file_may_be_named_as_texts_in_memory_are(write):
    write("texts", "")
    with pytest.raises(InputError, match="the file is empty"):
        wortfeld.pairs("texts")


@pytest.mark.parametrize("annotator", ["fast", "hanta"])
def test_a_broken_word_may_end_like_a_conjunction(annotator, write):
    text = "Die Frau-\nen sahen den-\nnoch das Burg-\nund das A-\nbis Z-Haus.\n"
    options = {"format": "wrapped", "lang": "de", "annotator": annotator}
    lines = wortfeld.annotate(write("wrapped", text), **options).splitlines()
    forms = " ".join(line.split("\t")[1] for line in lines if "\t" in line)
    assert forms == "Die Frauen sahen dennoch das Burg- und das A- bis Z-Haus ."


def test_only_a_noun_loses_a_capital_in():
    text = wortfeld.texts("Die neue LehrerIn nutzt das alte LinkedIn.")
    assert pairs_of(text, lang="de") == {"neu Lehrer": 1, "alt LinkedIn": 1}
