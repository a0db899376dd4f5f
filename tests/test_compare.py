"""Groups of documents, each against the rest."""

import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import wortfeld
from toy import TOPICS
from wortfeld import InputError
from wortfeld.contrast.testing import contrasts, false_discovery_rates


def findings(table):
    return {
        (r["item"], r["group"])
        for r in table
        if r["q"] is not None and r["q"] < 0.05 and r["log_ratio"] > 0
    }


def bursty(seed, n_documents=200, n_items=300):
    draw = np.random.default_rng(seed)
    sizes = draw.lognormal(6, 0.8, n_documents).astype(int) + 50
    rates = 0.02 / np.arange(1, n_items + 1) * draw.gamma(0.2, 5, (n_documents, n_items))
    return (
        draw.poisson(sizes[:, None] * rates).astype(float),
        sizes,
        draw.integers(0, 2, n_documents),
    )


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_q_is_scipys(p):
    found = false_discovery_rates(np.array([*p, math.nan]))
    assert found[:-1] == pytest.approx(stats.false_discovery_control(p))
    assert math.isnan(found[-1])


@given(st.integers(5, 60), st.integers(0, 60))
def test_without_bursts_it_is_the_binomial_test(ours, theirs):
    counts = np.zeros((40_000, 1))
    counts[:ours], counts[len(counts) - theirs :] = 1, 1
    found = contrasts(
        sparse.csr_array(counts), np.full(40_000, 100), np.arange(40_000) // 20_000, 2
    )
    assert found.q[0, 0] == pytest.approx(stats.binomtest(ours, ours + theirs).pvalue, rel=0.1)


@given(st.integers(0, 1000))
def test_intervals_match_the_twin(seed):
    counts, sizes, labels = bursty(seed, 40, 1)
    sides = [(counts[labels == own, 0], sizes[labels == own]) for own in (0, 1)]
    witnesses = [n.sum() ** 2 / (n @ n) for _, n in sides]
    dispersion = max(
        1,
        *(
            ((x - n * x.sum() / n.sum()) ** 2).sum() / x.sum() / (1 - 1 / w)
            for (x, n), w in zip(sides, witnesses, strict=True)
        ),
    )
    error = math.sqrt(sum(1 / (x.sum() / dispersion + 0.5) for x, _ in sides)) / math.log(2)
    ratio = math.log2(
        sides[0][0].sum() / sides[0][1].sum() / (sides[1][0].sum() / sides[1][1].sum())
    )
    found = contrasts(sparse.csr_array(counts), sizes, labels, 2)
    assert found.highs[0, 0] == pytest.approx(
        ratio + stats.t.ppf(0.975, min(witnesses) - 1) * error
    )


@pytest.mark.parametrize("n_documents", [12, 200])
def test_bursty_words_in_random_halves_are_no_findings(n_documents):
    runs = (bursty(seed, n_documents) for seed in range(40))
    assert (
        sum((contrasts(sparse.csr_array(c), n, own, 2).q < 0.05).any() for c, n, own in runs) <= 2
    )


def test_one_repetitive_text_is_no_finding_and_many_texts_are():
    counts, sizes, labels = bursty(0)
    ours = np.flatnonzero(labels == 0)
    counts[ours[0], 200] += 60
    counts[ours[:60], 201] += 1
    found = contrasts(sparse.csr_array(counts), sizes, labels, 2)
    assert found.q[0, 200] > 0.5 > 0.01 > found.q[0, 201]


def test_the_planted_differences_are_found(speeches, cli):
    assert findings(wortfeld.compare(speeches, "year")) == {("schrill", 2020)}
    assert ("rot", "A") in findings(wortfeld.compare(speeches, "party", word="Fahnen"))
    done = cli("compare", speeches, "--by", "party", "--plot", "plot.svg", "--item", "rot")
    header, first = (line.split("\t") for line in done.stdout.splitlines()[:2])
    assert header == ["item", "group", "count", "per_million", "log_ratio", "low", "high", "q"]
    assert first[:2] == ["rot", "A"]
    assert "no party are left out: 1" in done.stderr
    assert "<svg" in Path("plot.svg").read_text()


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("word", [None, "Fahne", "rot"])
def test_every_count_is_that_of_its_concordance(speeches, word, classes):
    corpus = wortfeld.Corpus(speeches)
    table = wortfeld.compare(corpus, "party", word=word, classes=classes, where="year>2018")
    assert len(table) > 1
    for row in table:
        where = ["year>2018", f"party={row['group']}"]
        assert row["count"] == len(
            wortfeld.concordance(corpus, where=where, **table.search(row["item"]))
        )
        words = sum(wortfeld.documents(corpus, where=where)["words"])
        assert row["per_million"] == pytest.approx(1e6 * row["count"] / words)


def test_too_few_documents_give_counts_and_the_reason(speeches, caplog):
    table = wortfeld.compare(speeches, "party", where=[f"id=s{number}" for number in range(6)])
    assert sum(table["count"]) > 180
    assert set(table["q"]) == set(table["low"]) == {None}
    assert "no test for A, B" in caplog.text


@pytest.mark.parametrize(
    ("by", "bin", "groups"),
    [
        ("year", 2, ["2018–2019", "2020–2021"]),
        ("date", "year", [2018, 2019, 2020]),
        ("date", 10, ["2010–2019", "2020–2029"]),
    ],
)
def test_bins_and_their_line(speeches, by, bin, groups):
    table = wortfeld.compare(speeches, by, bin=bin)
    course = table.course("schrill")
    assert course["group"] == groups
    assert course["low"][-1] > course["high"][0] > course["rate"][0]
    assert list(table.plot("schrill").axes[0].lines[0].get_ydata()) == course["rate"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "partei"}, "no document has the field"),
        ({"by": "party", "where": "party=A"}, "gives 1 group"),
        ({"by": "party", "bin": 5}, "no number or date"),
        ({"by": "year", "bin": 0}, "positive width"),
        ({"by": "year", "word": "wir"}, "only adjectives, nouns and verbs"),
        ({"by": "year", "curation": {"rot": "x"}}, "only to --classes"),
    ],
)
def test_refusals(speeches, options, message):
    with pytest.raises(InputError, match=message):
        wortfeld.compare(speeches, **options)


def test_a_compound_is_scored_in_each_group(write):
    draw, lines = np.random.default_rng(0), []
    topics = [(words.split(), contexts.split()) for words, contexts in TOPICS.items()]
    for number in range(1500):
        words, contexts = topics[number % len(topics)]
        word, era = draw.choice(words), "old" if number < 750 else "new"
        contexts = topics[1][1] if (word, era) == ("Apfelbaum", "new") else contexts
        tokens = (f"{own}\tNN\t{own}" for own in [word, *draw.choice(contexts, 4)])
        lines += [f'<text era="{era}">', "<s>", *tokens, "</s>", "</text>"]
    corpus = wortfeld.index(write("eras.vrt", "\n".join(lines)), lang="de")
    new, old = wortfeld.compositionality(corpus, ["Apfelbaum"], by="era")
    assert (new["group"], old["group"]) == ("new", "old")
    assert old["low"] > new["high"]
    assert old["frequency"] == len(wortfeld.concordance(corpus, "Apfelbaum", where="era=old"))
