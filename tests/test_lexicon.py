"""Finding a corpus's compounds, and how sure their scores are."""

import random

import pytest

import wortfeld
from toy import TOPICS, compound_corpus
from wortfeld.numeric.word_column import NOWHERE, WordColumn

GARDEN = TOPICS["Apfel Baum Apfelbaum Birne Blatt"].split()


def with_words(**occurrences):
    """The toy corpus, with further words in sentences about the garden."""
    draw = random.Random(1)
    added = [[word, *draw.sample(GARDEN, 3)] for word, n in occurrences.items() for _ in range(n)]
    return wortfeld.index([*compound_corpus(), *([(w, w, "NN") for w in s] for s in added)])


@pytest.fixture(scope="module")
def garden():
    return with_words(Blattbaum=30, Zahnbaum=1, Gartenbaum=8)


def test_all_compounds_are_found_and_ranked(garden):
    found = wortfeld.compositionality(garden, all=True)
    assert set(found["expression"]) == {
        "Apfelbaum",
        "Blattbaum",
        "Gartenbaum",
        "Zahnbaum",
        "Löwenzahn",
    }
    assert found["expression"][-1] == "Löwenzahn" and min(found["split_confidence"]) > 0.9
    assert found["score"] == sorted(found["score"], reverse=True)
    assert found["percentile"] == sorted(found["percentile"], reverse=True)


def test_a_found_word_has_the_row_that_it_has_in_a_list(garden):
    (listed,) = wortfeld.compositionality(garden, ["Blattbaum"])
    for choice in ({"all": True}, {"modifier": "Blätter"}, {"head": "baum", "min_occurrences": 20}):
        assert listed in list(wortfeld.compositionality(garden, **choice))


def test_frequency_chooses_the_rows(garden, cli):
    line = "--head", "Baum", "--min-occurrences", 5, "--max-occurrences", 40
    rows = cli("compositionality", garden.path, *line).stdout.splitlines()[1:]
    assert {row.split("\t")[0] for row in rows} == {"Blattbaum", "Gartenbaum"}


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({}, "give one of"),
        ({"all": True, "head": "Baum"}, "give one of"),
        ({"head": "Klee"}, "head Klee"),
    ],
)
def test_a_choice_that_finds_nothing_is_refused(garden, choice, message):
    with pytest.raises(wortfeld.InputError, match=message):
        wortfeld.compositionality(garden, **choice)


def test_the_interval_widens_as_the_evidence_thins(garden):
    scores = wortfeld.compositionality(garden, ["Blattbaum", "Gartenbaum", "Zahnbaum"])
    widths = [row["head_high"] - row["head_low"] for row in scores]
    assert widths == sorted(widths) and widths[-1] > 0.5


def test_a_rare_compound_leans_on_its_family():
    alone, among = (
        wortfeld.compositionality(with_words(Zahnbaum=1, **family), ["Zahnbaum"])["head_score"][0]
        for family in ({}, {"Blattbaum": 30, "Gartenbaum": 30, "Laubbaum": 30})
    )
    assert among > alone + 0.05


def test_batches_change_no_score(garden, monkeypatch):
    expected = wortfeld.compositionality(garden, all=True)
    monkeypatch.setattr("wortfeld.space.contexts._BATCH_ENTRIES", 50)
    assert wortfeld.compositionality(garden, all=True) == expected


def test_pretrained_vectors_score_what_the_corpus_lacks_but_no_bound_stem(corpus, write):
    vectors = "Baum 1 0 0\nTigerbaum 1 0.1 0\nTiger 0 1 0\nanberaumen 0 0 1\nberaumen 0 0 1\n"
    items = ["Tiger|baum", "an|beraumen"]
    compound, verb = wortfeld.compositionality(corpus, items, pretrained=write("own.vec", vectors))
    assert compound["frequency"] == 0 and compound["head_score"] > compound["modifier_score"] + 0.2
    assert (verb["score"], verb["reason"]) == (None, "beraumen does not occur")


def test_a_name_with_a_suffix_is_no_compound():
    def found(**occurrences):
        corpus = with_words(Salz=300, Burger=300, Salzburger=20, **occurrences)
        return wortfeld.compositionality(corpus, all=True)["expression"]

    assert "Salzburger" in found() and "Salzburger" not in found(Salzburg=40)


def test_a_compound_with_a_suffix_is_none_if_it_is_far_rarer():
    def found(base):
        corpus = with_words(Stein=900, Bau=900, Bauer=900, Steinbauer=20, Steinbau=base)
        return wortfeld.compositionality(corpus, all=True)["expression"]

    assert "Steinbauer" in found(100) and {*found(300)} & {"Steinbau", "Steinbauer"} == {"Steinbau"}


@pytest.mark.parametrize(("before", "is_found"), [("alte/ADJA", True), ("Herr/NN", False)])
def test_an_unlisted_word_after_a_title_is_a_name(before, is_found):
    def sentence(*words):
        return [(word, word, tag) for word, tag in (own.split("/") for own in words)]

    uses = [sentence(opener, "Zahnbaum/NN", "Garten/NN") for opener in ("der/ART", before) * 9]
    corpus = wortfeld.index([*compound_corpus(), *uses, sentence("der/ART", "Blattbaum/NN")])
    assert ("Zahnbaum" in wortfeld.compositionality(corpus, all=True)["expression"]) == is_found


def test_percentiles_rank_the_scores_that_are_shown():
    corpus = with_words(Blattbaum=30, Zahnbaum=1, Gartenbaum=8)
    listed = wortfeld.compositionality(corpus, ["Zahnbaum"])["percentile"]
    found = wortfeld.compositionality(corpus, all=True)
    assert found["percentile"] == [90, 70, 50, 30, 10]
    assert listed == [found["percentile"][found["expression"].index("Zahnbaum")]]


@pytest.mark.parametrize("seed", range(5))
def test_a_word_column_finds_what_a_list_does(seed):
    draw = random.Random(seed)
    words = ["".join(draw.choices("aäb", k=draw.randrange(4))) for _ in range(40 * seed)]
    column = WordColumn(words)
    assert [column[at] for at in range(len(column))] == words
    for word in {*words, "a", "c", "äääa"}:
        places = [at for at, own in enumerate(words) if own == word]
        assert column.places(word).tolist() == places
        assert column.first_places([word], 3).tolist() == [[*places, *[NOWHERE] * 3][:3]]


def test_a_limit_on_occurrences_changes_no_percentile(garden):
    rows = (wortfeld.compositionality(garden, ["Apfelbaum"], min_occurrences=n) for n in (None, 20))
    assert len({own["percentile"][0] for own in rows}) == 1
