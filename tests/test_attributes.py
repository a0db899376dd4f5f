import numpy as np
import pytest
from scipy.cluster import hierarchy

import wortfeld
from toy import FIELDS, field_counts, groups
from wortfeld.attributes import baseline
from wortfeld.numeric.hierarchy import Hierarchy

ADJECTIVES, NOUNS = (
    {frozenset(words.split()) for words in side} for side in (FIELDS, FIELDS.values())
)


def class_of(model, word, **options):
    return next(words for words in groups(model.classes(**options)) if word in words)


def test_the_default_finds_both_sides_of_clear_fields(corpus):
    for model in (wortfeld.cluster(field_counts()), wortfeld.cluster(corpus)):
        assert (groups(model.classes()), groups(model.classes(side="nouns"))) == (ADJECTIVES, NOUNS)
        assert min(model.class_table()["confidence"]) > 0.3
    assert "[heiße " in model.adjectives.examples["heiß"][0]


def test_alternatives_are_drawn_together():
    def distance(conjunction):
        tokens = [
            ("heiß", "heiß", "ADJD"),
            (conjunction, conjunction, "KON"),
            ("rot", "rot", "ADJD"),
        ]
        side = wortfeld.cluster([field_counts(), wortfeld.texts([tokens] * 20)]).adjectives
        return np.linalg.norm(
            side.vectors[side.numbers["heiß"]] - side.vectors[side.numbers["rot"]]
        )

    assert distance("oder") < distance("und") / 2


def test_real_counts_give_the_classes_a_linguist_expects(sample_model):
    assert {"kalt", "warm"} <= class_of(sample_model, "kalt")
    assert {"rot", "blau", "gelb"} <= class_of(sample_model, "rot")
    assert "kalt" not in class_of(sample_model, "rot")
    sizes = [len(class_of(sample_model, "rot", resolution=r)) for r in (1.5, 1, 0.7)]
    assert sizes == sorted(set(sizes))


def test_a_polysemous_word_is_in_two_classes_and_its_noun_selects_one():
    fields = {name: [f"{name}{n}" for n in range(20)] for name in ("Speise", "Kind", "Ton")}
    adjectives = {
        "Speise": ["sauer", "bitter", "süß"],
        "Kind": ["lieb", "nett", "süß"],
        "Ton": ["laut", "leise"],
    }
    rows = [
        (a, noun, 5) for name, nouns in fields.items() for a in adjectives[name] for noun in nouns
    ]
    model = wortfeld.cluster(wortfeld.Counts.from_rows(rows), min_partners=1)
    senses = [row for row in model.classes(overlap=True) if row["word"] == "süß"]
    assert [row["weight"] for row in senses] == pytest.approx([0.5, 0.5], abs=0.1)
    assert {row["typical"][:4] for row in senses} == {"Spei", "Kind"}
    taste, charm = model.frames("süße Speise3", "süßes Kind3")["class"]
    assert "sauer" in taste and "lieb" in charm
    assert set(model.frames("Kind3")["class"]) == {charm}


def test_frames_come_strongest_first(sample_model):
    frame = sample_model.frames("Haare", limit=4)
    assert set(frame["noun"]) == {"Haar"} and len(set(frame["class"])) == 4
    assert frame["class_strength"] == sorted(frame["class_strength"], reverse=True)
    assert {"blond", "grau"} <= set(frame["adjective"])
    assert "Haar" in sample_model.frames("Bart", of_class=True, limit=1)["noun"][0]


def test_cuts_of_the_papers_figure_2():
    tree = Hierarchy.from_merges(6, [([0, 1], 1, 0.1), ([6, 2], 2, 0.2), ([3, 4, 7], 3, 0.3)])
    assert tree.leaf_cut().tolist() == [6, 6, 7, 8, 8, 5]
    assert tree.topmost_cut().tolist() == [8, 8, 8, 8, 8, 5]
    assert tree.to_newick("abcde'").startswith(
        "('''':0.3,('d':0.3,'e':0.3,('c':0.2,('a':0.1,'b':0.1):0.1):0.1):0)"
    )


@pytest.mark.parametrize("method", ["weighted", "bin", "lda"])
def test_a_model_is_saved_whole_and_exported(method, tmp_path):
    model = wortfeld.cluster(field_counts(), method)
    model.save("model")
    loaded = wortfeld.Model.load("model")
    assert loaded.class_table("topmost") == model.class_table("topmost")
    assert "shared: " in loaded.show("blau") and "« leaf" in loaded.show("blau")
    assert all(any(words <= field for field in ADJECTIVES) for words in groups(loaded.classes()))
    linkage = loaded.adjectives.to_linkage()
    assert hierarchy.is_valid_linkage(linkage) and hierarchy.is_monotonic(linkage)
    loaded.nouns.write_vectors("vectors")
    assert (tmp_path / "vectors").read_text("utf-8").startswith("18 ")
    assert loaded.plot("heiß").axes and "<table>" in loaded._repr_html_()


def test_the_order_of_inputs_changes_nothing(write, tmp_path):
    texts = [
        write("a", "Ein altes Haus. Ein neues Haus.\n"),
        write("b", "Eine alte Tür. Eine neue Tür.\n"),
    ]
    wortfeld.cluster(texts).save("one")
    wortfeld.cluster(texts[::-1]).save("other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()


def test_a_mistyped_word_gets_suggestions(sample_model):
    with pytest.raises(wortfeld.UnknownWordError, match="did you mean freundlich"):
        sample_model.show("freundlcih")


def test_the_gap_is_a_mean_of_logs():
    assert baseline.gap(1, [1, 100])[0] == pytest.approx(2.303, abs=1e-3)


def test_the_gap_statistic_finds_separate_blobs():
    random = np.random.default_rng(0)
    points = np.repeat(random.normal(size=(4, 10)) * 9, 30, axis=0) + random.normal(size=(120, 10))
    gaps = baseline.gap_statistic(points.astype(np.float32), range(2, 8), 0)
    assert next(row["k"] for row in gaps if row["criterion"] >= 0) == 4


def test_word2vec_reaches_the_end_of_a_long_text():
    pytest.importorskip("gensim")
    filler = [(f"Wort{n % 400}", f"Wort{n % 400}", "NN") for n in range(40_000)]
    late = [("späte", "spät", "ADJA"), ("Wort1", "Wort1", "NN")] * 30
    corpus = wortfeld.index([filler + late])
    trained = baseline.train(corpus, 0, True)[f"w{corpus.numbers(['spät'], 2)[0]}"]
    # Untrained, a vector has a length of about 0.033.
    assert np.linalg.norm(trained) > 0.05


def test_the_attribute_experiment_makes_the_papers_tables(corpus, tmp_path):
    pytest.importorskip("gensim")
    gold = wortfeld.Table.from_rows(
        ("word", "class"), [(w, field) for field in FIELDS for w in field.split()]
    )
    tables = wortfeld.attribute_experiment([corpus, field_counts()], gold, "out")
    assert tables["table1"]["corpus"] == ["input 1", "input 2", "merged"]
    assert [row["ari"] for row in tables["table3"] if row["method"] == "weighted"] == [1, 1, 1]
    assert len(tables["table3"]) == 21 and tables["table2"]["coverage"] == [1]
    assert (tmp_path / "out" / "figure1.png").read_bytes().startswith(b"\x89PNG")
