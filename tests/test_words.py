"""Lemmas, tokens and splits, and `annotate`, which shows them."""

import csv
import functools
import gzip
import json
import lzma
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wortfeld
from toy import conllu, lemmas_of, pairs_of
from wortfeld import InputError, _core
from wortfeld.base.runtime import job
from wortfeld.languages.spelling import VOCABULARIES, Knowledge, Spelling

with (Path(__file__).parent / "cases/words.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
STILL_WRONG = {
    "Er hat den Mord gestanden.",
    "Aus dem Feuer flogen helle Funken.",
    "Laute Musik stört die Nachbarn.",
    "Räum bitte dein Zimmer auf!",
    "Schokolade",
    "Malkasten",
}
TEXT = """Sie hört heute mit dem lauten Weinen auf. Die „alten“ Weine sind süßer als die neuen.
Er geht im kalten Zimmer auf und ab, und hat nichts gehört. Wer hat die goldnen Noten?"""


def words_of(text, **options):
    lines = wortfeld.annotate(text, **options).splitlines()
    return [line.split("\t") for line in lines if line[:1].isdigit()]


def lemmas_in(text, lang="de", **options):
    return {word[1]: word[2] for word in words_of(wortfeld.texts(text), lang=lang, **options)}


def parts(*words, lang="de"):
    found = wortfeld.split(list(words), lang=lang)
    return [f"{row['modifier']}|{row['head']}" if row["head"] else "-" for row in found]


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(
            case,
            id=f"{case['kind']}-{number}",
            marks=[pytest.mark.xfail(strict=True)] * (case["input"] in STILL_WRONG),
        )
        for number, case in enumerate(CASES)
    ],
)
def test_model_labelled_cases(case, write):
    text, lang, expected = case["input"].replace("\\n", "\n"), case["lang"], case["expected"]
    if case["task"] == "split":
        assert parts(text, lang=lang) == [expected]
    elif case["task"] == "lemma":
        form, lemma = expected.split("=")
        assert lemmas_in(text, lang)[form] == lemma
    else:
        found = pairs_of(write("text", text + "\n"), lang=lang)
        assert ("; ".join(sorted(found)) or "-") == expected


@pytest.mark.parametrize(
    ("text", "form", "lemma"),
    [
        ("Sie hörte sein lautes Weinen.", "Weinen", "Weinen"),
        ("Er handelt mit französischen Weinen.", "Weinen", "Wein"),
        ("Die Maus sitzt in der Falle.", "Falle", "Falle"),
        ("Sie hat Kuchen mitgebracht.", "mitgebracht", "mitbringen"),
        ("In diesem Falle bleibe ich.", "Falle", "Fall"),
        ("Wir halfen den armen Menschen.", "Menschen", "Mensch"),
        ("Die Politiker sind zu Hause.", "Politiker", "Politiker"),
        ("Die Politiker sind zu Hause.", "Hause", "Haus"),
        ("Nach dem Tode des Königs blieb er im Bette.", "Tode", "Tod"),
        ("Sie dankte den Ordensschwestern.", "Ordensschwestern", "Ordensschwester"),
        ("Wir kaufen neue Quallenbremsen.", "Quallenbremsen", "Quallenbremse"),
        ("Das Bild hat mir gefallen.", "gefallen", "gefallen"),
        ("Das Bild ist vom Nagel gefallen.", "gefallen", "fallen"),
        ("Sie geht von einem Irrtum aus.", "geht", "ausgehen"),
        ("Sie sieht den See vom Turm aus.", "sieht", "sehen"),
        ("Die Zeit geht dabei verloren.", "geht", "gehen"),
        ("Das war eine andre Zeit.", "andre", "ander"),
        ("Im Innern der Kirche ist es kühl.", "Innern", "Innere"),
        ("Sie trugen tapfern Mut im Herzen.", "tapfern", "tapfer"),
        ("Das war in den siebziger Jahren.", "siebziger", "siebziger"),
        ("Das war in den 1970er Jahren.", "1970er", "1970er"),
        ("Das war nur dem Doktor, Haralan und mir bekannt.", "mir", "mir"),
    ],
)
def test_the_sentence_settles_a_form_that_two_words_have(text, form, lemma):
    assert lemmas_in(text)[form] == lemma


def test_a_sure_form_in_the_paragraph_settles_a_doubtful_one():
    doubtful = "Es gibt einen Wagen mit 5 Sitzen."
    assert lemmas_in(f"Der Preis eines Sitzes ist hoch. {doubtful}")["Sitzen"] == "Sitz"
    assert lemmas_in(f"Der Preis des Sitzens ist hoch. {doubtful}")["Sitzen"] == "Sitzen"
    # What the article shows still wins.
    assert lemmas_in("Der Wein ist süß. Sie hörte sein lautes Weinen.")["Weinen"] == "Weinen"


def test_a_tagged_noun_without_a_lemma_gets_its_likeliest(write):
    corpus = write("corpus", conllu("alten _ ADJ ADJA", "Sekte _ NOUN NN"))
    assert pairs_of(corpus, lang="de") == {"alt Sekte": 1}


@pytest.mark.parametrize("relation", ["adjacent", "stacked"])
def test_what_annotate_writes_reads_back_as_it_was(relation, write, cli):
    records = [
        {"id": "a", "year": 1900, "text": TEXT},
        {"id": "b", "year": 1950, "text": "Ein rotes Dach."},
    ]
    text = write("text.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    cli("annotate", text, "-o", "text.conllu.gz")
    written = gzip.decompress(Path("text.conllu.gz").read_bytes()).decode()
    assert written == wortfeld.annotate(text) == wortfeld.annotate("text.conllu.gz")
    assert written.count("# newpar\n") == 3
    assert pairs_of("text.conllu.gz", relation=relation) == pairs_of(text, relation=relation)
    assert pairs_of("text.conllu.gz", where="year>1900") == {"rot Dach": 1}
    assert wortfeld.annotate(text, where="id=b").count("# text") == 1


def test_a_corrected_lemma_tag_or_particle_is_what_counts(write):
    written = wortfeld.annotate(wortfeld.texts(TEXT))
    for old, new in [
        ("\tNote\t", "\tNotenblatt\t"),
        ("kalt\tADJ", "kalt\tADV"),
        ("aufhören", "hören"),
    ]:
        assert old in written
        written = written.replace(old, new)
    corpus = wortfeld.index(write("corrected.conllu", written))
    assert pairs_of(corpus).keys() == {"laut Weinen", "alt Wein", "golden Notenblatt"}
    assert "aufhören" not in lemmas_of(corpus)


def test_a_correction_is_not_undone_by_the_rules_that_it_corrects(write):
    written = wortfeld.annotate(wortfeld.texts("Der alte Rat fängt heute an."), lang="de")
    for old, new in [("Rat\tN", "Rath\tN"), ("anfangen", "fangen"), ("Role=Particle", "_")]:
        assert old in written
        written = written.replace(old, new)
    assert lemmas_of(wortfeld.index(write("corrected", written), lang="de")) >= {"Rath", "fangen"}
    assert pairs_of("corrected", lang="de") == {"alt Rath": 1}
    with pytest.raises(wortfeld.InputError, match=r"line 7: Verb is no universal tag"):
        wortfeld.pairs(write("mistyped", written.replace("VERB", "Verb")), lang="de")


def test_a_first_person_without_its_pronoun_is_an_adjective():
    assert lemmas_in("Das wünschen wir uns, liebe Kolleginnen und Kollegen.")["liebe"] == "lieb"
    assert lemmas_in("Ich liebe Kinder.")["liebe"] == "lieben"
    assert lemmas_in("Das stimmt nicht, erklärte Müller.")["erklärte"] == "erklären"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "They have gone and are playing and thinking.", "go play think"),
        ("en", "It was sited there, and he preserved it.", "site preserve"),
        (
            "en",
            "The larger four-cylinder engine was second-best.",
            "large four-cylinder second-best",
        ),
        ("de", "Du weißt, das fällt mir nicht ein.", "wissen einfallen"),
        (
            "de",
            "Er kommt heut nicht, sodass wir bleiben. Das ist ungerecht.",
            "heute sodass ungerecht",
        ),
        ("de", "Er ist herabgesprungen und lag schneeweiß da.", "herabspringen schneeweiß"),
        ("de", "Er wurde bleich und schlang den Arm um sie.", "bleich schlingen"),
    ],
)
def test_a_lemma_is_a_word_that_exists(lang, text, expected):
    assert set(lemmas_in(text, lang).values()) >= set(expected.split())


def test_a_strong_past_is_no_adjective():
    text = wortfeld.texts("Er wurde bleich. Er schlang den Arm um sie.")
    tags = {word[1]: word[3] for word in words_of(text, lang="de")}
    assert (tags["bleich"], tags["schlang"]) == ("ADJ", "VERB")


def test_a_verb_that_is_typed_apart_from_its_particle_is_that_particle_verb():
    corpus = wortfeld.index(wortfeld.texts("Sie hört heute auf. Er will aufhören."), lang="de")
    (row,) = wortfeld.compositionality(corpus, ["hört auf"])
    assert (row["head"], row["pos"], row["frequency"]) == ("hören", "verb", 2)


def test_an_english_prefix_is_no_particle():
    found = wortfeld.split(
        wortfeld.Table({"expression": ["inform", "outgrow"], "pos": ["verb"] * 2})
    )
    assert found["verdict"] == ["derived", "particle verb"]


def test_the_adjective_of_a_phrase_is_not_taken_for_a_noun():
    found = wortfeld.split(["fette Jahre", "rechte Hand", "Fett-Auge"], lang="de")
    assert found["modifier"] == ["fett", "recht", "Fett"]


def test_annotate_keeps_a_parse(write):
    parsed = conllu(
        "altes alt ADJ ADJA 3 amod", "Stein Stein NOUN NN 3 compound", "Haus Haus NOUN NN 0 root"
    )
    written = write("again", wortfeld.annotate(write("parsed", parsed), lang="de"))
    assert pairs_of(written, relation="amod", lang="de") == {"alt Haus": 1}


def test_own_lemmas_win_over_the_tagger_the_corpus_and_the_spelling(write):
    table = write(
        "own.tsv", "form\tlemma\tpos\nWeinen\tThräne\nkalten\tkalt\tother\nalten\tuhralt\tADJ\n"
    )
    expected = {"laut Thräne", "uhralt Wein", "golden Note"}
    tagged = write("tagged", wortfeld.annotate(wortfeld.texts(TEXT)))
    assert pairs_of(wortfeld.texts(TEXT), lemmas=table).keys() == expected
    assert pairs_of(tagged, lemmas=table).keys() == expected
    assert lemmas_in("Alten Wein trinkt er.", lemmas=table)["Alten"] == "uhralt"
    assert lemmas_in("Sie hört auf.", lemmas={"hört": "horchen"})["hört"] == "horchen"


def test_an_index_remembers_its_lemmas(write):
    first, second = write("a", "Der alte Wein."), write("b", "Ein neuer Wein ist gut.")
    wortfeld.index(first, "index", lemmas={"Wein": "Rebensaft"}, lang="de")
    corpus = wortfeld.index(second, "index", add=True)
    assert pairs_of(corpus).keys() == {"alt Rebensaft", "neu Rebensaft"}
    with pytest.raises(InputError, match="table of lemmas"):
        wortfeld.pairs("index", lemmas={"Wein": "Most"})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Weine\tWein\nWeine\tWeinen\n", "both Wein and Weinen"),
        ("Weine\tWein\tDing\n", "write noun"),
    ],
)
def test_an_unclear_table_of_lemmas_is_refused(table, message, write):
    with pytest.raises(InputError, match=message):
        wortfeld.pairs(wortfeld.texts(TEXT), lemmas=write("own.tsv", table))


def test_a_phrase_is_found_in_every_inflection():
    corpus = wortfeld.index(
        wortfeld.texts(
            ["Der Kalte Krieg endete.", "Im kalten Krieg und am Ende des Kalten Krieges."]
        )
    )
    (row,) = wortfeld.compositionality(corpus, ["kalter Krieg"])
    assert (row["frequency"], row["modifier"], row["head"]) == (3, "kalt", "Krieg")
    assert len(corpus.examples("kalter Krieg")) == 2


def test_a_word_that_the_user_names_stands_for_no_other():
    text = wortfeld.texts("In diesem Falle und in jenem Fall half die Mausefalle gegen die Maus.")
    (row,) = wortfeld.compositionality(text, [("Mausefalle", "Maus", "Falle")])
    assert (row["head"], row["head_frequency"], row["modifier_frequency"]) == ("Falle", 0, 1)


def test_the_splitter_gives_a_verdict_and_a_confidence(cli):
    words = ["Ahornblatt", "aufhören", "Verbraucher", "Jahr"]
    found = wortfeld.split(words, lang="de")
    assert found["verdict"] == ["compound", "particle verb", "derived", "simple"]
    assert all(0.9 < confidence <= 1 for confidence in found["confidence"])
    assert "Ahorn\tBlatt\tnoun\tcompound" in cli("split", *words).stdout
    (row,) = wortfeld.compositionality(wortfeld.sample("contexts"), ["Verbraucher"])
    assert row["score"] is None and "is derived" in row["reason"]


def test_a_given_cut_gets_its_lemmas():
    given = ["Verb|raucher", "Kinder|wagen", "Löwen|zähne", "über|setzen", "Xq|zv"]
    assert parts(*given) == ["Verb|Raucher", "Kind|Wagen", "Löwe|Zahn", "über|setzen", "Xq|Zv"]
    english = parts("newspaper", "elephant", "ivory towers", "give up", lang="en")
    assert english == ["news|paper", "-", "ivory|tower", "up|give"]


@functools.cache
def frequent_nouns():
    lines = lzma.decompress((VOCABULARIES / "de.tsv.xz").read_bytes()).decode().splitlines()
    rows = [line.split("\t") for line in lines]
    return [
        word for word, kind, n, *_ in rows if kind == "f" and int(n) > 500 and word.endswith("ung")
    ]


def test_new_compounds_are_split_where_they_were_joined_on_any_number_of_threads():
    short = [noun for noun in frequent_nouns() if len(noun) < 11]
    pairs = [random.Random(seed).sample(short, 2) for seed in range(3000)]
    words = [f"{first}s{last.lower()}" for first, last in pairs]
    found = parts(*words)
    assert sum(cut == "|".join(pair) for cut, pair in zip(found, pairs, strict=True)) > 2900
    with wortfeld.config(threads=1):
        assert parts(*words) == found


@given(st.lists(st.text("aeHhsßẞİǅ|- '*", min_size=1, max_size=9).map("Haus".__add__), min_size=20))
def test_any_word_gets_a_verdict(words):
    for lang in ("de", "en", "nl"):
        for row in wortfeld.split([word.swapcase() for word in words] + words, lang=lang):
            assert 0 <= row["confidence"] <= 1
            assert (row["head"] is None) == (row["verdict"] in ("simple", "derived"))


def test_gender_and_plurals_are_learned_from_articles():
    """For words that no lexicon has."""
    phrases = """der Blorf, den Blorf, mit dem Blorf, des Blorfes, die Blörfe, mit den Blörfen,
        die Zwumpe, eine Zwumpe, mit der Zwumpe, die Zwumpen, mit den Zwumpen,
        das Zwumpen, des Zwumpens"""
    tags = {"mit": "APPR"}
    sentences = [
        [(w, w, "NN" if w.istitle() else tags.get(w, "ART")) for w in phrase.split()]
        for phrase in phrases.split(",")
    ]
    index = _core.Index(job(), wortfeld.index(sentences * 20, lang="de").path)
    table = index.learn_vocabulary(job(), Spelling("de").annotator())
    rows = [line.split("\t") for line in table.splitlines() if line[0].isupper()]
    assert {(word, kind, *lemma) for word, kind, _, *lemma in rows} == {
        ("Blorf", "m"),
        ("Blörfe", "plural", "Blorf"),
        ("Zwumpe", "f"),
        ("Zwumpen", "plural", "Zwumpe"),
        ("Zwumpen", "n"),
    }
    knowledge = Knowledge(None, None, _core.Vocabulary(_core.packed_vocabulary(table, "de")), None)
    assert _core.Annotator("de", knowledge, False, {}, ()).is_lemma("Zwumpe")


def test_gender_tells_a_head_from_a_suffix():
    assert parts("Hühnerei", "Bäckerei", "Realismus") == ["Huhn|Ei", "-", "-"]
    assert parts("Pflaumenmus", "Humanismus") == ["Pflaume|Mus", "-"]


def test_a_modifier_is_not_taken_for_the_stump_of_another_word():
    words = "Zinnbecher", "Sachbuch", "Rückflug", "Gleichgültigkeit"
    assert parts(*words) == ["Zinn|Becher", "Sache|Buch", "rück|Flug", "-"]


@pytest.mark.parametrize("control", ["\x01", "\x96"])
def test_a_control_character_is_a_space(control):
    assert pairs_of(wortfeld.texts([f"Das ist ein altes{control} Haus."]), lang="de") == {
        "alt Haus": 1
    }


@given(st.lists(st.text("abÄß×1.,-’", min_size=1, max_size=5), max_size=12))
def test_a_second_space_between_words_changes_no_token(words):
    """Words before a single space take a shortcut."""
    tokenize = Spelling("de").annotator().tokenize
    assert tokenize(" ".join(words)) == tokenize("  ".join(words))


def test_a_paragraph_of_many_runs_is_tagged_like_its_sentences():
    sentences = [f"Sie ruft den {number}. Gast am kalten Abend an." for number in range(1, 999)] * 4
    apart, joined = (wortfeld.texts(own) for own in (sentences, [" ".join(sentences)]))
    assert words_of(joined, lang="de") == words_of(apart, lang="de")
