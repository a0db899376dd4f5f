"""Searching, and the way from each count to its sentences."""

import fnmatch
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wortfeld
from wortfeld import InputError
from wortfeld.corpus.documents import cited

TEXT = """Der Kalte Krieg ist vorbei. Nach dem Ende des kalten Krieges kam ein „kalter“ Krieg.
Sie hört mit dem Singen auf, und er sagt: "Das Messer ist schärfer" (wie immer).

Der Scharfrichter hat ein scharfes Beil. Ärger macht ein Zebra scharf."""
FORMS = ["ab", "Aba", "bA", "b", "äb", "Äa", "İa", "a-b", ","]


@pytest.fixture(scope="module")
def prose():
    return wortfeld.index(wortfeld.texts(TEXT.split("\n\n")), lang="de")


def matches(corpus, query, **options):
    return wortfeld.concordance(corpus, query, **options)["match"]


@given(
    st.lists(st.lists(st.sampled_from(FORMS), min_size=1, max_size=6), min_size=1, max_size=5),
    st.lists(st.text("abÄİ*", min_size=1, max_size=3), min_size=1, max_size=2),
)
def test_hits_are_those_that_fnmatch_finds(sentences, patterns):
    tagged = [[(form, form, "$," if form == "," else "NN") for form in own] for own in sentences]
    corpus = wortfeld.index(wortfeld.texts(tagged), lang="de", normalise=False)

    def fits(form, pattern):
        return form != "," and fnmatch.fnmatchcase(form.lower(), pattern.lower())

    runs = (
        own[at : at + len(patterns)]
        for own in sentences
        for at in range(len(own) - len(patterns) + 1)
    )
    expected = [" ".join(run) for run in runs if all(map(fits, run, patterns))]
    assert matches(corpus, " ".join(patterns), as_written=True) == expected


def test_a_word_matches_as_a_lemma_or_a_form(prose):
    assert matches(prose, "scharf") == ["schärfer", "scharfes", "scharf"]
    assert matches(prose, "SCHARFES") == ["scharfes"]
    assert matches(prose, "scharf*") == ["schärfer", "Scharfrichter", "scharfes", "scharf"]
    assert matches(prose, "scharf", as_written=True) == ["scharf"]
    assert matches(prose, "aufhören") == ["hört"]
    assert matches(prose, "Nashorn") == []


def test_a_phrase_is_found_in_every_inflection_and_as_a_pair(prose):
    assert matches(prose, "kalter Krieg") == ["Kalte Krieg", "kalten Krieges", "kalter“ Krieg"]
    assert matches(prose, "kalten Krieges", as_written=True) == ["kalten Krieges"]
    assert matches(prose, "auf, und") == ["auf, und"]


def test_a_query_is_cut_into_tokens_as_the_text_is():
    corpus = wortfeld.index(
        wortfeld.texts("The king's men don't sing and/or dance for the king."), lang="en"
    )
    for query in ("king's", "don't", "and/or"):
        assert matches(corpus, query) == [query]


def test_a_line_is_its_sentence_as_it_was_written(prose):
    [row] = wortfeld.concordance(prose, "Messer")
    assert (row["left"], row["right"]) == (
        'Sie hört mit dem Singen auf, und er sagt: "Das',
        'ist schärfer" (wie immer).',
    )


def test_an_endless_sentence_is_clipped():
    words = [(form, form, "NN") for form in ["a"] * 500 + ["b"] + ["a"] * 500]
    [row] = wortfeld.concordance(wortfeld.texts([words]), "b", lang="de")
    assert row["left"].split() == ["…", *["a"] * 80] == row["right"].split()[::-1]


def test_lines_are_sorted_from_the_match_outwards(prose):
    assert matches(prose, "ein", sort="right", as_written=True) == ["ein"] * 3
    by_left, by_right = (
        wortfeld.concordance(prose, "ein", sort=s, as_written=True) for s in ("left", "right")
    )
    assert [text.split()[-1] for text in by_left["left"]] == ["hat", "kam", "macht"]
    assert [text.split()[0] for text in by_right["right"]] == ["„kalter“", "scharfes", "Zebra"]


def test_a_sample_follows_its_seed_and_comes_from_all_over(speeches):
    first, again, other = (
        wortfeld.concordance(speeches, "sehen", limit=20, seed=s) for s in (1, 1, 2)
    )
    assert first == again != other
    assert (len(first), first.hits) == (20, len(wortfeld.concordance(speeches, "sehen")))
    assert len(set(first["document"])) > 10


def test_fields_are_cited_and_choose_the_hits(speeches, cli):
    text = cli(
        "concordance", speeches, "rote", "Fahne", "--where", "party=B", "--where", "year<2020"
    ).stdout
    header, *rows = (line.split("\t") for line in text.splitlines())
    assert header == ["left", "match", "right", "document", "id", "party", "year", "date"]
    everything = wortfeld.concordance(speeches, "rot Fahne")
    assert (
        [row[3] for row in rows]
        == [r["document"] for r in everything if r["party"] == "B" and int(r["year"]) < 2020]
        != []
    )


def test_text_stays_text_in_a_spreadsheet(speeches):
    wortfeld.concordance(speeches, "Apfelbaum").write("hits.csv")
    assert ",'=1+1," in Path("hits.csv").read_text("utf-8")


def test_a_released_index_without_postings_is_searched():
    corpus = wortfeld.Corpus(Path(__file__).parent / "saved/index-1")
    assert len(wortfeld.concordance(corpus, "*")) == corpus.n_words > 0


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        (" ", {}, "empty"),
        ("a " * 21, {}, "20 words"),
        ("rot Fahne", {"sense": 1}, "one word"),
        ("rot", {"sense": 9}, "no sense 9"),
        ("Fahne", {"of_class": "Wärme"}, "no class Wärme"),
        ("rot", {"curation": {"rot": "x"}}, "only to --class"),
        ("rot", {"where": "partei=A"}, "no document has the field"),
    ],
)
def test_refusals(speeches, query, options, message):
    with pytest.raises(InputError, match=message):
        wortfeld.concordance(speeches, query, **options)


@pytest.mark.parametrize(
    "sentence",
    [
        "Er sagte »gut« zu mir.",
        "Er sagte «gut» zu mir.",
        "«Das ist ‹gut› so», sagte er.",
        "Er sagte: »(nicht) gut«.",
        "Das ist gut«, sagte er, »und schön.«",
        "Das ist gut,« sagte er, »und schön.«",
        "Das ist gut», sagte er, «und schön.»",
    ],
)
def test_guillemets_cling_to_their_quotation(sentence):
    [example] = wortfeld.index(wortfeld.texts(sentence), lang="de").examples("gut")
    assert example.before + example.match + example.after == sentence


def test_an_adjective_in_a_phrase_is_found_though_its_form_is_mostly_a_noun():
    parties = [[("die", "die", "ART"), ("Grünen", "Grüne", "NN")]] * 30
    phrases = [[(form, "grün", "ADJA"), ("Ideen", "Idee", "NN")] for form in ("grüne", "grünen")]
    corpus = wortfeld.index(wortfeld.texts(parties + phrases), lang="de")
    assert matches(corpus, "grüne Idee") == ["grüne Ideen", "grünen Ideen"]
    assert wortfeld.compositionality(corpus, ["grüne Idee", "Grüne Idee"])["frequency"] == [2, 2]


def test_a_hyphen_finds_the_compound_that_the_corpus_writes_without(prose):
    assert matches(prose, "Scharf-Richter") == ["Scharfrichter"]
    assert wortfeld.profile(prose, "Scharf-Richter")["frequency"] == 1


def test_a_class_of_nouns_has_its_sentences(speeches):
    row = next(iter(wortfeld.model_of(speeches).class_table(side="nouns")))
    assert wortfeld.concordance(speeches, "*", of_class=row["class"]).hits == row["frequency"]
    with pytest.raises(InputError, match="class of nouns"):
        wortfeld.concordance(speeches, "heiß", of_class=row["class"])


def test_every_example_cites_its_document(speeches):
    [example] = wortfeld.Corpus(speeches).examples("rote Fahne", 1)
    assert example.source == "s0, A, 2018-01-01"
    assert re.search(r"\(s\d+, [AB], ", wortfeld.senses(speeches, "heiß")["example"][0])


def test_an_identifier_is_cited_whole_and_a_path_by_its_end():
    assert cited("BT 19/23", {"id": "BT 19/23", "year": 2019}) == "BT 19/23, 2019"
    assert cited("novels\\a.txt", {}) == cited("novels/a.txt", {}) == "a.txt"
