import logging

import pytest

import twins
import wortfeld
from toy import RATINGS
from wortfeld.numeric.kernels import Lsc

ITEMS = ["Apfelbaum", "Löwenzahn"]


def counts_of(inputs, items=None, **options):
    rows = wortfeld.cooccurrences(inputs, items, min_frequency=1, **options).table()
    found = {
        (row["adjective"].split("/")[0], row["noun"].split("/")[0]): row["count"] for row in rows
    }
    return {pair: count for pair, count in found.items() if "*" not in pair}


def test_what_a_window_is():
    a, b, filler, comma = (
        ("a", "a", "NN"),
        ("b", "b", "NN"),
        ("der", "der", "ART"),
        (",", ",", "$,"),
    )
    assert counts_of([[a, b, a]], window=2) == {("a", "a"): 2, ("a", "b"): 2, ("b", "a"): 2}
    assert counts_of([[a, comma, b], [a, filler, b]], window=1) == {("a", "b"): 1, ("b", "a"): 1}


@pytest.mark.parametrize("method", ["weighted", "window", "lsc"])
def test_the_literal_compound_scores_higher_and_a_missing_one_has_a_reason(corpus, method):
    literal, opaque, missing = wortfeld.compositionality(corpus, [*ITEMS, "Birnbaum"], method)
    assert (opaque["modifier"], opaque["head"]) == ("Löwe", "Zahn")
    assert literal["head_score"] > 0.7 and (opaque["head_score"] or 0) < 0.3
    assert literal["score"] == pytest.approx(
        (literal["modifier_score"] + literal["head_score"]) / 2, abs=1e-5
    )
    assert "Garten" in literal["head_shared"] and "[Apfelbaum]" in literal["example"]
    assert (missing["score"], missing["frequency"], missing["reason"]) == (
        None,
        0,
        "Birnbaum does not occur",
    )


def test_window_and_class_cosines_match_the_twin(corpus):
    counts = wortfeld.cooccurrences(corpus)
    counts = counts.restricted(
        *([w for w in words if w != "*"] for words in (counts.rows, counts.columns))
    )
    weights = twins.lmi(counts.matrix.toarray())
    compound, head = (weights[counts.rows.index(f"{word}/noun")] for word in ("Apfelbaum", "Blatt"))
    items = [("Apfelbaum", "Apfel", "Blatt")]
    expected = pytest.approx([twins.cosine(compound, head)], abs=1e-5)
    assert wortfeld.compositionality(corpus, items, "window")["head_score"] == expected
    assert wortfeld.compositionality(corpus, items, "lsc", classes=1)["head_score"] == expected


def test_a_class_filters_out_the_other_sense(corpus):
    items = [("Apfelbaum", "Zeitung", "Blatt")]
    whole = wortfeld.compositionality(corpus, items, "window")
    in_class = wortfeld.compositionality(
        corpus, items, "lsc", classes=2, combine="highest", t_threshold=0.01, f_threshold=0.01
    )
    assert in_class["head_score"][0] > 0.9 > 0.8 > whole["head_score"][0]
    assert in_class["reason"] == ["no class holds both words"]


@pytest.mark.parametrize("method", ["weighted", "window"])
def test_a_score_does_not_depend_on_the_list(corpus, method):
    alone, among = (
        wortfeld.compositionality(corpus, items, method) for items in (ITEMS[:1], ITEMS)
    )
    assert next(iter(alone)) == next(iter(among))


def test_thin_evidence_has_a_wider_interval():
    rows = list(
        wortfeld.compositionality(wortfeld.sample("contexts"), ["Regenwolke", "Augenblick"])
    )
    rare, frequent = (row["head_high"] - row["head_low"] for row in rows)
    assert rare > 2 * frequent > 0


def test_a_table_of_a_few_targets_gives_the_scores_of_the_corpus(corpus):
    wortfeld.cooccurrences(corpus, ITEMS).table(("target", "feature", "count")).write("counts.tsv")
    columns = ("modifier_score", "head_score", "frequency")
    from_table, from_corpus = (
        wortfeld.compositionality(given, ITEMS, "window") for given in ("counts.tsv", corpus)
    )
    assert from_table.select(*columns) == from_corpus.select(*columns)


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("Blatt|salat", ("Blattsalat", "Blatt", "Salat", "noun")),
        ("Löwen|zahn", ("Löwenzahn", "Löwe", "Zahn", "noun")),
        ("Schreibtisch", ("Schreibtisch", "schreiben", "Tisch", "noun")),
        ("Rotwein", ("Rotwein", "rot", "Wein", "noun")),
        ("Zeitungsartikel", ("Zeitungsartikel", "Zeitung", "Artikel", "noun")),
        ("an|strahlen", ("anstrahlen", "an", "strahlen", "verb")),
        ("zurückkehren", ("zurückkehren", "zurück", "kehren", "verb")),
        ("apfelbaum", ("apfelbaum", "Apfel", "Baum", "noun")),
        ("Haus", ("Haus", None, None, "noun")),
        ("Apfelbaum\n", ("Apfelbaum", "Apfel", "Baum", "noun")),
        ("hellgrün", ("hellgrün", "hell", "grün", "adjective")),
        ("knochentrocken", ("knochentrocken", "Knochen", "trocken", "adjective")),
        (("Staubecken", "Stau"), ("Staubecken", "Stau", "Becken", "noun")),
        (("Staubecken", None, "Ecke"), ("Staubecken", "Staub", "Ecke", "noun")),
    ],
)
def test_constituents_are_found(listed, expected):
    row = next(iter(wortfeld.compositionality(wortfeld.sample("contexts"), [listed], "window")))
    assert (row["expression"], row["modifier"], row["head"], row["pos"]) == expected


def test_open_compounds_are_found_in_any_form_and_kept_from_their_parts():
    text = (
        "The ivory tower is for scholars. The ivory towers hold professors. "
        "It is an ivory-tower theory. The tower has stones. The ivory, tower and gate are old."
    )
    row = next(
        iter(
            wortfeld.compositionality(
                wortfeld.texts(text), ["ivory tower"], "window", min_frequency=1
            )
        )
    )
    assert [row[key] for key in ("frequency", "modifier_frequency", "head_frequency")] == [3, 1, 2]


def test_senses_and_neighbours(corpus):
    senses = [
        set(features.split(", ")) for features in wortfeld.senses(corpus, "Blatt")["features"]
    ]
    assert sorted(("Laub" in features, "Verlag" in features) for features in senses) == [
        (False, True),
        (True, False),
    ]
    for method in ("weighted", "window"):
        assert wortfeld.similar(corpus, "Löwe", method=method)["word"][0] == "Tiger"
    near, far = wortfeld.similar(corpus, pairs=[("Löwe", "Tiger"), ("Löwe", "Klee")])["score"]
    assert near > far + 0.5
    assert "Löwe/noun" in wortfeld.word_vectors(corpus).words
    with pytest.raises(wortfeld.UnknownWordError, match="Tiger"):
        wortfeld.senses(corpus, "Tigger")


def test_lsc_fits_no_marginals_however_the_counts_come(corpus):
    (counts := wortfeld.cooccurrences(corpus)).write("counts.tsv", ("target", "feature", "count"))
    saved = wortfeld.lsc("counts.tsv", 2).distributions()
    for given in counts, counts.table(("target", "feature", "count")):
        assert set(wortfeld.lsc(given, 2).distributions()["word"]) == set(saved["word"])
    assert "*" in counts.rows and "*" not in saved["word"]


def test_lsc_on_schmids_format(write):
    path = write("pairs", "2\n3\tessen\tBrot\n3\tessen\tObst\n1\tlesen\tBuch\n1\tlesen\tBrief\n")
    wortfeld.lsc(path, 2, restarts=3).save("fit")
    model = wortfeld.LscModel.load("fit")
    assert model.classes()["targets"] == ["essen", "lesen"]
    assert model.classes()["probability"] == pytest.approx([0.75, 0.25], abs=1e-4)
    exact = (3 / 8) ** -0.75 * (1 / 8) ** -0.25
    assert (
        model.perplexity()["perplexity"]
        == pytest.approx(exact, rel=1e-4)
        == model.perplexity(path)["perplexity"]
    )
    triples = write("triples", "essen\tBrot\tlesen\nessen\tBrot\tessen\nessen\tStein\tlesen\n")
    assert model.disambiguate(triples) == {"accuracy": 0.75, "items": 2, "coverage": 2 / 3}
    assert set(model.distributions()["side"]) == {"class", "target", "feature"}


def test_the_sweeps_agree_with_single_runs_and_resume(corpus, tmp_path, caplog, monkeypatch):
    def run():
        return wortfeld.compositionality_experiment(
            corpus, RATINGS, "out", windows=[1, 3], classes=[2, 4]
        )

    tables = run()
    single = wortfeld.evaluate(
        wortfeld.compositionality(corpus, RATINGS, "window", window=3), RATINGS
    )
    swept = next(row for row in tables["window"] if (row["window"], row["model"]) == (3, "window"))
    assert swept["rho"] == pytest.approx(single["head"]["rho"], abs=1e-4)
    assert {path.name for path in (tmp_path / "out").glob("*.png")} == {
        f"{name}.png" for name in tables
    }
    monkeypatch.delattr(Lsc, "fit")
    with caplog.at_level(logging.INFO):
        assert run() == tables and "resuming" in caplog.text


def test_a_word_without_parts_is_still_counted_and_explained(corpus):
    assert "times)\n  no constituents" in wortfeld.compositionality(corpus, ["Klee"]).explain(
        "Klee"
    )


@pytest.mark.parametrize(
    "content", ["Apfelbaum\t5.6\n", "1\tApfelbaum\n", "Apfelbaum, Tiger, Zahn\n"]
)
def test_other_columns_do_not_pass_for_constituents(corpus, write, content):
    with pytest.raises(wortfeld.InputError, match="not an expression with its parts"):
        wortfeld.compositionality(corpus, write("items", content))


def test_a_phrasal_verb_is_a_verb_with_or_without_its_parts():
    text = wortfeld.texts("The planes take off at noon. They take the bread.")
    scores = wortfeld.compositionality(text, ["take off", ("take off", "off", "take")], "window")
    assert (scores["pos"], scores["head"]) == (["verb"] * 2, ["take"] * 2)


def test_each_reading_of_a_repeated_item_is_explained(corpus):
    items = [("Apfelbaum", "Apfel", "Baum"), ("Apfelbaum", "Birne", "Blatt")]
    scores = wortfeld.compositionality(corpus, items, "window")
    first, second = scores.explain("Apfelbaum").split("\n\n")
    assert "\n  Baum " in first and "\n  Blatt " in second
    assert scores.explain() == scores.explain("Apfelbaum")


@pytest.mark.parametrize(
    "setting", [{"window": 5000}, {"t_threshold": 5}, {"seed": -1}, {"association": "dice"}]
)
def test_a_bad_setting_is_refused_before_the_input_is_opened(setting):
    with pytest.raises(wortfeld.InputError):
        wortfeld.compositionality("no such corpus", ITEMS, "lsc", **setting)
