import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import wortfeld
from wortfeld import InputError, Table, evaluate


def classes(labels, words="abcdefghijklmnopqrstuvwxyz"):
    return Table({"word": list(words[: len(labels)]), "class": [str(label) for label in labels]})


def rated(column, values):
    return Table({"expression": [f"Wort{n}" for n in range(len(values))], column: list(values)})


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=2, max_size=20))
def test_measures_match_scikit_learn(pairs):
    found, gold = zip(*pairs, strict=True)
    report = evaluate(classes(found), classes(gold))
    oracles = {
        "ari": metrics.adjusted_rand_score,
        "ri": metrics.rand_score,
        "v_measure": metrics.v_measure_score,
    }
    for name, oracle in oracles.items():
        assert report[name] == pytest.approx(oracle(gold, found), abs=1e-9)
        assert (
            report["intervals"][name][0] - 1e-9
            <= report[name]
            <= report["intervals"][name][1] + 1e-9
        )


@pytest.mark.parametrize("gold", [["Farbe", "farbe", "Form", "FORM"], "AAaa"])
def test_letter_case_parts_codes_but_not_names(gold):
    assert evaluate(classes("1122"), classes(gold))["ari"] == 1


def test_a_high_rand_index_does_not_hide_singletons():
    report = evaluate(classes("1234"), classes("aabbc"))
    assert report["ri"] == pytest.approx(2 / 3)
    assert [report[key] for key in ("ari", "singleton_share", "items", "coverage")] == [
        0,
        1,
        4,
        0.8,
    ]


def test_extended_bcubed_by_hand():
    report = evaluate(classes("xxyy", "abbc"), classes("ppq", "abc"))
    # For a, b and c: 1, (1 + 1/2 + 0) / 3 and (0 + 1) / 2.
    assert (report["bcubed_precision"], report["bcubed_recall"]) == pytest.approx((2 / 3, 1))


def test_gold_words_match_in_any_spelling():
    found = classes("aab", ["rot", "grün", "Tür"])
    assert evaluate(found, classes("ppq", ["roth", "gru\u0308n", "thür"]))["coverage"] == 1
    with pytest.raises(InputError, match="only 0 of the 2"):
        evaluate(found, classes("pq"))


def test_rho_matches_scipy_and_skips_unscored_items():
    random = np.random.default_rng(0)
    ratings = random.integers(1, 7, 80).astype(float)
    scores = ratings + random.normal(size=80) * 4
    head = evaluate(rated("head_score", [None, *scores[1:]]), rated("head_rating", ratings))["head"]
    oracle = stats.spearmanr(scores[1:], ratings[1:])
    assert (head["rho"], head["items"], head["coverage"]) == (
        pytest.approx(oracle.statistic),
        79,
        79 / 80,
    )
    assert head["p"] == pytest.approx(
        2 * stats.norm.sf(np.arctanh(head["rho"]) * (76 / 1.06) ** 0.5)
    )
    assert head["interval"][0] < head["rho"] < head["interval"][1]


def test_the_paired_test_tells_a_better_system_from_an_equal_one():
    random = np.random.default_rng(1)
    ratings = random.random(100)
    good, poor = (rated("score", ratings + random.normal(size=100) * noise) for noise in (0.1, 1))
    gold = rated("rating", ratings)
    assert evaluate(good, gold, against=poor.head(60))["whole"]["against"]["items"] == 60
    assert evaluate(good, gold, against=poor)["whole"]["against"]["p"] < 0.01
    assert evaluate(good, gold, against=good)["whole"]["against"]["p"] == 1


def test_word_pairs_with_an_unscored_one():
    pairs = {"word1": list("abcde"), "word2": list("vwxyz")}
    Table({**pairs, "score": [0.1, 0.2, None, 0.4, 0.5]}).write("scores.tsv")
    whole = evaluate("scores.tsv", Table({**pairs, "rating": [1, 2, 3, 4, 5]}))["whole"]
    assert (whole["rho"], whole["coverage"]) == (pytest.approx(1), 0.8)


def test_gold_classes_may_have_further_columns(write):
    gold = write("gold.tsv", "word\tclass\tpos\nrot\ta\tadj\nblau\ta\tadj\nlaut\tb\tadj\n")
    assert evaluate({"rot": 1, "blau": 1, "laut": 2}, gold)["ari"] == 1


def test_an_index_stands_for_its_model(speeches):
    gold = [("heiß", "a"), ("warm", "a"), ("laut", "b"), ("leise", "b")]
    expected = wortfeld.evaluate(wortfeld.model_of(speeches), gold)
    for index in speeches, wortfeld.Corpus(speeches):
        assert wortfeld.evaluate(index, gold) == expected
