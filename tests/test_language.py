import itertools
import logging
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

import wortfeld
from toy import conllu, pairs_of
from wortfeld.languages.spelling import Spelling

OLD = """Alterthum Thür roth naß Iahr daß Schloß Rathhaus Alterthumsforscher Ueberfluß Cultur
    studiren Geheimniß grosse ſchoͤn"""
NEW = """Altertum Tür rot nass Jahr dass Schloss Rathaus Altertumsforscher Überfluss Kultur
    studieren Geheimnis große schön"""
MODERN = "Theater Thron Maße Masse Fuß Floß groß saß Gasthof Rathaus ethisch aussetzen Goethe Ion"
PROSE = {
    "de": """Der alte Fischer flickte am frühen Morgen seine zerrissenen Netze. Über dem stillen
        Wasser lagen dichte Nebelschwaden, und die ersten Möwen suchten frisches Futter. Steigende
        Preise und gesunkene Löhne belasten kleinere Haushalte. Die besten Schülerinnen lasen dicke
        Geschichtsbücher.""",
    "en": """The old fisherman mended his heavy nets in the early morning. Thick clouds lay over the
        quiet water, and hungry birds looked for fresh food. Higher prices hurt small farms.""",
}


def test_old_spellings_are_modernised_and_others_stay():
    assert Spelling("de").normalise(OLD.split()) == NEW.split()
    assert Spelling("de").normalise(MODERN.split() + NEW.split()) == MODERN.split() + NEW.split()


RIGHT_TODAY = """Thriller Macron aussehend Chaussee karthagisch Thor Roth Social Capital Esther
    Leyen Octavian Lothringen posthum that bath Eissee Streithandel Haßelmann Ästhet weither"""


def test_what_is_right_today_stays_without_an_old_text_around_it():
    assert [
        Spelling("de").normalise([word])[0] for word in RIGHT_TODAY.split()
    ] == RIGHT_TODAY.split()


def test_an_old_text_has_its_doubtful_words_respelled_and_keeps_its_names(caplog):
    text = "Der alte Doctor öffnete das große Thor und die rothe Thür. Ein kluger Macron schwieg."
    with caplog.at_level(logging.INFO):
        corpus = wortfeld.index(wortfeld.texts(text))
    assert list(pairs_of(corpus)) == ["alt Doktor", "groß Tor", "klug Macron", "rot Tür"]
    assert "Thür → Tür (1)" in caplog.text and "Makron" not in caplog.text
    tagged = [("rothe", "roth", "ADJA"), ("Thor", "Thor", "NN"), ("alte", "alt", "ADJA")]
    assert list(pairs_of([[*tagged, ("Wirth", "Wirth", "NE")]])) == ["alt Wirth", "rot Tor"]


def test_no_german_rule_touches_english_gold_data():
    for words in (["bath", "bat", "thick", "tick"], ["that", "tat", "worth", "wort"]):
        classes = dict(zip(words, "abab", strict=True))
        assert wortfeld.evaluate(classes, classes)["items"] == 4


def test_spelling_applies_to_corpora_tables_and_queries(write):
    text, table = write("text", "Die rothe Thür."), write("table", "roth\tThür\t2\nrot\tTür\t1\n")
    assert pairs_of([text, table]) == {"rot Tür": 4}
    assert wortfeld.cluster(table).find("Thür") == ("nouns", 0)
    assert pairs_of(table, normalise=False) == {"rot Tür": 1, "roth Thür": 2}
    own = write("own", "old\tnew\nThür\tThür\nrot\trötlich\n")
    assert pairs_of(table, spellings=own) == {"rötlich Thür": 2, "rötlich Tür": 1}


def test_an_english_table_is_not_respelled(write):
    assert list(pairs_of(write("table", "worthy\tpath\t1\nold\tthat\t1\n"))) == [
        "old that",
        "worthy path",
    ]


@pytest.mark.parametrize("lang", ["de", "en", "nl", "fr"])
def test_the_lexicon_is_read_as_simplemma_reads_it(lang):
    entries = itertools.islice(DefaultDictionaryFactory().get_dictionary(lang).items(), 0, None, 37)
    annotator = Spelling(lang).annotator()
    assert all(annotator.lemma(form) == lemma for form, lemma in entries)


@pytest.mark.parametrize("lang", ["de", "en"])
def test_the_fast_tagger_agrees_with_hanta(lang):
    text = wortfeld.texts(" ".join(PROSE[lang].split()))
    fast, full = (pairs_of(text, lang=lang, annotator=name) for name in ("fast", "hanta"))
    assert len(full) >= 9 and len(fast.keys() & full.keys()) >= len(full) - 1


def test_sentences_and_tokens():
    text = "Am 3. Mai kam z.B. Dr. Lang. »Gibt's 3,5 EU-Länder?« Er wurde 30. Dann ging er."
    assert [" ".join(tokens) for tokens in Spelling("de").annotator().tokenize(text)] == [
        "Am 3. Mai kam z.B. Dr. Lang .",
        "» Gibt 's 3,5 EU-Länder ? «",
        "Er wurde 30 .",
        "Dann ging er .",
    ]


@given(
    st.lists(
        st.text(
            st.sampled_from("aenrstüßİẞ'-.3 ǅ") | st.characters(exclude_categories=["Cs", "Cc"]),
            max_size=12,
        ),
        min_size=40,
    )
)
def test_any_text_can_be_tagged(words):
    text = wortfeld.texts(" ".join(words) + "\nEin altes Haus.")
    assert pairs_of(text, lang="de")["alt Haus"] == 1
    assert wortfeld.index(text, lang="en").n_words >= 3


FRENCH = conllu(
    "Le le DET _ 3 det", "petit petit ADJ _ 3 amod", "chat chat NOUN _ 7 nsubj",
    "noir noir ADJ _ 3 amod", "et et CCONJ _ 6 cc", "blanc blanc ADJ _ 4 conj",
    "rend rendre VERB _ 0 root", "les le DET _ 9 det", "enfants enfant NOUN _ 7 obj",
    "heureux heureux ADJ _ 7 xcomp", "dans dans ADP _ 13 case", "la le DET _ 13 det",
    "maison maison NOUN _ 7 obl",
)  # fmt: skip


def test_a_language_without_a_profile_has_adjectives_on_either_side(write):
    path = write("corpus", FRENCH * 5)
    corpus = wortfeld.index(path)
    assert corpus.spelling.lang == "fr"
    for source in (path, corpus):
        assert pairs_of(source) == {"noir chat": 5, "petit chat": 5}
        assert pairs_of(source, relation="stacked").keys() == {
            "blanc chat",
            "noir chat",
            "petit chat",
        }
    with pytest.raises(wortfeld.InputError, match=r"\(French\).*spacy:MODEL"):
        wortfeld.pairs(wortfeld.texts("Le chat noir."), lang="fr")


def test_another_language_through_spacy():
    pipeline = pytest.importorskip("spacy").blank("fr")
    rules = pipeline.add_pipe("attribute_ruler")
    rules.add([[{"ORTH": "chats"}]], {"POS": "NOUN", "LEMMA": "chat"})
    rules.add([[{"ORTH": "noirs"}]], {"POS": "ADJ", "LEMMA": "noir"})
    pipeline.to_disk("french")
    text = wortfeld.texts("Les chats noirs.")
    assert pairs_of(text, lang="fr", annotator="spacy:french") == {"noir chat": 1}


def test_dutch_from_raw_text_for_both_jobs():
    text = wortfeld.texts("Hij belt zijn moeder op. De grote huizen staan bij de voetbalwedstrijd.")
    assert pairs_of(text) == {"groot huis": 1}
    scores = wortfeld.compositionality(
        text, ["opbellen", "voetbalwedstrijd", "verkiezingscampagne"]
    )
    assert scores["modifier"] == ["op", "voetbal", "verkiezing"]
    assert (scores["head"], scores["frequency"]) == (["bellen", "wedstrijd", "campagne"], [1, 1, 0])


def test_only_the_profiles_name_a_language():
    root = Path(__file__).parents[1]
    for path in [*root.glob("python/**/*.py"), *root.glob("rust/*/src/**/*.rs")]:
        assert not re.search(r'"(de|en|nl)"', path.read_text("utf-8")), path
