"""What a class, a sense and a frame say of a word, and when they say nothing."""

import functools
import gzip
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import wortfeld
from toy import FIELDS, conllu, field_counts, groups
from wortfeld.attributes.partition import Partition
from wortfeld.attributes.sense_classes import classes_of_senses
from wortfeld.attributes.side import Side

RARE = wortfeld.Counts.from_rows([("seelenfromm", "Tee", 2), ("seelenfromm", "Bad", 1)])
PHRASES = "adjective\tnoun\tattribute\n" + "".join(
    f"süß\t{noun}{n}\t{noun}\n" for noun in ("Speise", "Kind") for n in range(5)
)


@pytest.fixture(scope="module")
def model():
    return wortfeld.cluster([field_counts(), RARE], min_partners=1)


@pytest.fixture(scope="module")
def polysemous():
    adjectives = {"Speise": "sauer bitter süß", "Kind": "lieb nett süß", "Ton": "laut leise"}
    phrases = [
        (a, f"{noun}{n}")
        for noun, own in adjectives.items()
        for a in own.split()
        for n in range(20)
    ]
    sentences = [[(f"{a}e", a, "ADJA"), (n, n, "NN"), (".", ".", "$.")] for a, n in phrases * 10]
    corpus = wortfeld.index(wortfeld.texts(sentences), lang="de")
    return corpus, wortfeld.cluster(corpus)


def test_a_word_with_too_little_evidence_has_no_class_and_a_reason(model):
    *placed, rare = model.classes()
    assert list(rare.values()) == ["seelenfromm", None, 3, 0, "too little evidence"]
    assert all(row["class"] and row["confidence"] > 0.3 and not row["reason"] for row in placed)
    assert f"Found {len(model.class_table())} classes of adjectives" in model.summary()
    assert "seelenfromm" not in model.frames("Tee")["adjective"]


def test_a_table_with_unplaced_words_is_evaluated_as_its_model_is(model, write):
    gold = [(word, field) for field in FIELDS for word in field.split()] + [("seelenfromm", "x")]
    model.classes().write("classes.csv")
    found = wortfeld.evaluate("classes.csv", gold)
    assert found == wortfeld.evaluate(model, gold) and found["ari"] == found["mate_f"] == 1
    with pytest.raises(wortfeld.InputError, match="the class is missing"):
        wortfeld.evaluate(model, write("gold.tsv", "word\tclass\nrot\tFarbe\nblau\t\n"))


def test_mates_are_counted_word_by_word():
    found = wortfeld.evaluate(
        [("a", "1"), ("b", "1"), ("c", "1"), ("d", "2")],
        [("a", "x"), ("b", "x"), ("c", "y"), ("d", "y"), ("e", "y")],
    )
    assert (found["mate_precision"], found["mate_recall"]) == pytest.approx((1 / 3, 2 / 5))


def test_classes_are_filtered_by_frequency_confidence_and_size(sample_model):
    table = sample_model.classes(min_frequency=200, min_confidence=0.4, min_size=3)
    assert min(table["frequency"]) >= 200 and min(table["confidence"]) >= 0.4
    assert min(map(len, groups(table))) == 3
    described = sample_model.class_table(min_frequency=200, min_confidence=0.4, min_size=3)
    assert {frozenset(words.split(", ")) for words in described["words"]} == groups(table)


def test_confidence_rises_with_the_evidence(model):
    counts = field_counts()
    larger = wortfeld.cluster(wortfeld.Counts(counts.matrix * 30, counts.rows, counts.columns))
    assert min(larger.class_table()["confidence"]) > max(model.class_table()["confidence"])


def test_a_noun_of_one_member_is_not_typical_of_its_class():
    fixed = wortfeld.Counts.from_rows([("rot", "Kreuz", 12)])
    table = wortfeld.cluster([field_counts(), fixed], min_partners=1).class_table()
    (colours,) = (row for row in table if "blau" in row["words"])
    assert "rot" in colours["words"] and "Kreuz" not in colours["typical"]


def test_a_frame_has_no_pair_that_was_seen_once_and_the_log_dice_of_pairs(sample_model):
    frame = sample_model.frames("Haar")
    assert min(frame["count"]) >= 2
    pairs = wortfeld.pairs(wortfeld.sample("pairs"), min_count=3).table()
    dice = {row["adjective"]: row["log_dice"] for row in pairs if row["noun"] == "Haar"}
    assert all(row["log_dice"] == dice[row["adjective"]] for row in frame if row["count"] >= 3)


def test_log_dice_by_hand():
    table = wortfeld.Counts.from_rows([("a", "X", 1), ("a", "Y", 3), ("b", "Z", 2)]).table()
    assert table["log_dice"] == [round(14 + math.log2(x), 2) for x in (2 / 5, 6 / 7, 1)]


def test_a_frame_is_a_screenful_unless_all_is_asked_for(sample_model, cli):
    sample_model.save("model")
    shown, whole = (cli("frames", "model", "Frau", *more) for more in ([], ["--all"]))
    assert (
        10 < shown.stdout.count("\n") <= 25 < whole.stdout.count("\n") and "--all" in shown.stderr
    )
    assert set(shown.stdout.splitlines()) < set(whole.stdout.splitlines())
    phrase = cli("frames", "model", "blasse Frau").stdout.splitlines()[1]
    assert cli("frames", "model", "Frau", "blasse Frau").stdout == f"{shown.stdout}{phrase}\n"


def test_every_command_has_the_same_senses(polysemous):
    corpus, model = polysemous
    senses = wortfeld.senses(corpus, "süße")
    assert senses == wortfeld.senses(model, "süß") and senses["share"] == [0.5, 0.5]
    overlap = [row for row in model.classes(overlap=True) if row["word"] == "süß"]
    for sense, row in zip(senses, overlap, strict=True):
        noun = sense["features"].split(", ")[0]
        (phrase,) = model.phrases([("süß", noun)])
        assert sense["class"] == row["class"] == phrase["class"] == model.frames(noun)["class"][0]
        assert sense["sense"] == row["sense"] == phrase["sense"]
        assert sense["example"] == row["example"] and f"[süße {noun}]" in row["example"]
    assert {frozenset(name.split("/")) - {"süß"} for name in senses["class"]} == {
        frozenset(["sauer", "bitter"]),
        frozenset(["lieb", "nett"]),
    }


def test_phrases_get_a_sense_or_a_reason(polysemous, cli, write):
    polysemous[1].save("model")
    cli("frames", "model", "--items", write("gold.tsv", PHRASES), "-o", "found.xlsx")
    for result in ("model", "found.xlsx"):
        found = wortfeld.evaluate(result, "gold.tsv")
        assert (found["ari"], found["coverage"]) == (1, 1)
    unknown, unseen = polysemous[1].phrases([("süß", "Xyz"), ("laut", "Kind3")])
    assert (unknown["sense"], unknown["reason"]) == (None, "Xyz is too rare to be in the model")
    assert (unseen["count"], unseen["log_dice"], unseen["sense"]) == (0, None, 1)


def test_a_compound_that_the_model_lacks_is_judged_by_its_head(sample_model):
    compound, head = sample_model.phrases([("süßer", "Quittenwein"), ("süß", "Wein")])
    assert compound["class"] == head["class"] and compound["count"] is None


def test_predicates_go_with_their_verb_or_subject(write):
    text = conllu("Soße Soße NOUN NN", "ist sein AUX VAFIN", "scharf scharf ADJ ADJD") + conllu(
        "Kritiker Kritiker NOUN NN", "rügt rügen VERB VVFIN", "scharf scharf ADJ ADJD"
    )
    corpus = wortfeld.index(write("corpus", text), lang="de")
    assert set(corpus.lemmas(corpus.word_pairs("predication")[0].indices)) == {"Soße", "rügen"}


def test_sided_windows_add_up_and_a_sample_is_about_as_large_as_asked(corpus):
    words = corpus.words_of([0, 2])
    whole, sided = (corpus.windows([1, 3], words, words, sided=s).counts for s in (False, True))
    before, after = sided[:, ::2], sided[:, 1::2]
    assert not (before + after != whole).nnz and not (before != after.T).nnz
    assert np.abs(corpus.windows([1], words, words[:9], most=50).frequencies - 50).max() < 25


def vector_lines():
    return [
        f"{word} {' '.join(str(int(at == field)) for at in range(3))}"
        for field, words in enumerate(FIELDS)
        for word in words.split()
    ]


def few_pairs():
    return wortfeld.Counts.from_rows(
        (w, f"Ding{at}", 1) for at, w in enumerate(" ".join(FIELDS).split())
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda lines: "\n".join(["12 3", *lines, ""]).encode(),
        lambda lines: ("\ufeff" + " \r\n".join(lines)).encode(),
        lambda lines: gzip.compress("\n".join(lines).encode("utf-16")),
    ],
)
def test_pretrained_vectors_place_what_the_corpus_cannot(saved, write):
    assert not groups(wortfeld.cluster(few_pairs()).classes())
    wortfeld.cluster(few_pairs(), pretrained=write("a/own.vec", saved(vector_lines()))).save(
        "model"
    )
    model = wortfeld.Model.load("model")
    assert groups(model.classes()) == {frozenset(words.split()) for words in FIELDS}
    assert model.settings["pretrained"] == "own.vec" and "own.vec" in model.summary()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("heiß 1 0\nwarm 1\n", "line 2: this is not a word and its 2 numbers"),
        ("heiß 1 nan\n", "line 1"),
        ("", "line 1"),
        ("5 2\nheiß 1 0\n", "1 of the 5 vectors"),
        ("hot 1 0\n", "none of the input's words"),
        (b"2 2\nhot \0\0\x80?", "is no text"),
    ],
)
def test_unusable_vectors_are_refused(content, message, write):
    with pytest.raises(wortfeld.InputError, match=message):
        wortfeld.cluster(few_pairs(), pretrained=write("own.vec", content))


def test_a_spacy_model_gives_its_vectors(monkeypatch):
    nlp = pytest.importorskip("spacy").blank("de")
    nlp.to_disk("empty")
    for word, *numbers in map(str.split, vector_lines()):
        nlp.vocab.set_vector(word, np.array(numbers, dtype=np.float32))
    nlp.to_disk("own")
    assert len(wortfeld.cluster(few_pairs(), pretrained=f"spacy:{Path('own')}").class_table()) == 3
    with pytest.raises(wortfeld.InputError, match="no word vectors"):
        wortfeld.cluster(few_pairs(), pretrained="spacy:empty")
    monkeypatch.delattr(wortfeld._core, "build_shard")  # No text may be read first.
    english = wortfeld.texts("This is an old house.")
    for call in wortfeld.cluster, functools.partial(wortfeld.compositionality, all=True):
        with pytest.raises(wortfeld.InputError, match="is for de, and the input is in en"):
            call(english, pretrained="spacy:own", lang="en")


@pytest.mark.parametrize("method", ["weighted", "bin"])
def test_a_model_of_one_sentence_answers_everything(method):
    model = wortfeld.cluster(wortfeld.texts("Das ist ein altes Haus."), method)
    for side in ("adjectives", "nouns"):
        assert len(model.classes(side=side)) == len(model.classes(side=side, overlap=True)) == 1
        assert len(model.class_table(side=side)) == (method == "bin")
    assert len(model.frames()) == len(model.frames(of_class=True)) == 0
    assert model.phrases([("alt", "Haus")])["count"] == [1] and len(model.frames("altes Haus")) == 1
    wortfeld.write_report(model, "page.html")


@pytest.mark.parametrize(
    ("coordinated", "partners", "joins_tastes"),
    [(3, [3, 4, 5], True), (2, [3, 4, 5], False), (3, [0, 1, 2], False)],
)
def test_a_rare_sense_joins_a_class_that_its_word_is_coordinated_with(
    coordinated, partners, joins_tastes
):
    words = ["scharf", "spitz", "stumpf", "süß", "sauer", "bitter", "rot", "blau", "gelb"]
    labels, counts = np.arange(9) // 3, np.kron(np.eye(3), np.full((3, 3), 50.0))
    counts[0, 3:6] = 45
    links = np.zeros((9, 9))
    links[0, 3 : 3 + coordinated], links[6, 7] = 10, 1000
    side = Side(words, list("ABCDEFGHI"), sparse.csr_array(counts), None, *[counts.sum(1)] * 2)
    side.fitted_vectors, side.coordinations = np.eye(3)[labels], sparse.csr_array(links + links.T)
    classes = Partition(side, np.arange(9), labels)
    sense = side.associations[[0]].multiply(np.isin(np.arange(9), partners)).tocsr()
    [label] = classes_of_senses(classes, np.array([0]), sense, np.array([10.0]))
    assert label == classes.labels[3 if joins_tastes else 0]


def test_a_saved_model_keeps_its_coordinations(tmp_path, write):
    text = "Die süße und saure Soße. Ein süßer Wein, eine saure Soße, ein saurer Wein.\n" * 9
    model = wortfeld.cluster(write("text.txt", text), lang="de", min_partners=1)
    model.save(tmp_path / "model")
    opened = wortfeld.Model.load(tmp_path / "model")
    assert opened.adjectives.coordinations.toarray().tolist() == [[0, 9], [9, 0]]


def test_a_common_sense_joins_no_tiny_class(sample_model):
    senses, classes = sample_model.senses(), sample_model.partition()
    uses = classes.side.counts.sum(axis=1)
    has_moved = (senses.labels != classes.labels[senses.words]) & (senses.labels >= 0)
    of_class = (classes.membership @ uses)[senses.labels[has_moved]]
    assert has_moved.sum() > 100
    assert (of_class >= 0.499 * (senses.shares * uses[senses.words])[has_moved]).all()


def test_a_word_whose_pairs_are_all_too_rare_keeps_its_total():
    phrases = [("alt", "Haus"), ("neu", "Haus")] * 9 + [("selten", f"Ding{n}") for n in range(7)]
    sentences = [[(f"{a}e", a, "ADJA"), (n, n, "NN"), (".", ".", "$.")] for a, n in phrases]
    adjectives = wortfeld.cluster(wortfeld.texts(sentences), lang="de", min_count=2).adjectives
    assert adjectives.counts.sum(axis=1).tolist() == [9, 9, 0]
    assert adjectives.totals.tolist() == [9, 9, 7]
