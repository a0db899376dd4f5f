"""Words that only share a kind of text are not alike."""

from collections import Counter

import numpy as np
import pytest

import wortfeld
from toy import random_matrix
from wortfeld.corpus.corpus import NOUN
from wortfeld.numeric.kernels import Lsc, Mixing
from wortfeld.space import genres
from wortfeld.space.contexts import Target, Window
from wortfeld.space.corpus_contexts import CorpusContexts
from wortfeld.space.space import Space

TOPICS = range(6)


def sentence(random, genre):
    """A word of a topic, among two words that go with that topic and four of the genre."""
    topic = random.choice(TOPICS)
    words = [f"{genre}{topic}", *(f"topic{topic}x{n}" for n in random.choice(4, 2))]
    words += [f"{genre}filler{n}" for n in random.choice(20, 4)]
    rows = (f"{at}\t{w}\t{w}\tNOUN" + "\t_" * 6 for at, w in enumerate(words, start=1))
    return "# newpar\n" + "\n".join(rows) + "\n\n"


@pytest.fixture
def mixed(write, monkeypatch):
    """Speeches, and then novels."""
    monkeypatch.setattr(genres, "_STRETCHES", 8)
    monkeypatch.setattr(genres, "_GENRES", Lsc(classes=2))
    random = np.random.default_rng(0)
    text = "".join(sentence(random, genre) for genre in ("speech", "novel") for _ in range(1500))
    return wortfeld.index(write("mixed.conllu", text), "mixed.idx")


def test_a_word_gets_the_genre_that_it_occurs_in(mixed, monkeypatch):
    words = mixed.numbers(["speech0", "novel0", "topic0x0", "absent"], NOUN)
    assert genres.genre_shares(mixed, words) is None
    monkeypatch.setattr(genres, "_LEAST_WORDS", 0)
    speech, novel, shared, absent = genres.genre_shares(mixed, words)[:, 0]
    assert abs(speech - novel) > 0.7
    assert [shared, absent] == pytest.approx([0.5, 0.5], abs=0.1)


def test_meaning_outweighs_genre(mixed, monkeypatch):
    def lead_of_meaning():
        contexts = CorpusContexts(mixed)
        space = Space(contexts, Window((20,)), 0)
        targets = [Target(word) for word in ("speech0", "novel0", "speech1")]
        counts = contexts.count(targets, space.window).counts
        word, same_meaning, same_genre = space.vectors(space.weights(space.attraction(counts)))
        return word @ same_meaning - word @ same_genre

    without = lead_of_meaning()
    monkeypatch.setattr(genres, "_LEAST_WORDS", 0)
    assert lead_of_meaning() > max(without, 0) + 0.2


def test_spans_count_as_the_tokens_do(mixed):
    words = mixed.type_words[mixed._index.tokens(0, 1000)].tolist()
    wanted, ends = mixed.words_of([NOUN]), [0, 17, 17, 400, 1000]
    counts = mixed.by_span(np.array(ends), wanted).toarray()
    for row, start, end in zip(counts, [0, *ends], ends, strict=False):
        found = Counter(words[start:end])
        assert row.tolist() == [found[word] for word in wanted]
    with pytest.raises(wortfeld.InputError, match="follow one another"):
        mixed.by_span(np.array([5, 3]), wanted)


@pytest.mark.parametrize("classes", [1, 8, 19])
def test_mixing_matches_the_twin(classes):
    counts = random_matrix(12, 30, 0.4, classes)
    given, dense = np.random.default_rng(0).uniform(0.1, 2, (30, classes)), counts.toarray()
    shares = np.full((12, classes), 1 / classes)
    for _ in range(3):
        shares = shares * (dense / (shares @ given.T) @ given) + 1
        shares /= shares.sum(axis=1, keepdims=True)
    mixing = Mixing(prior=1, iterations=3)
    np.testing.assert_allclose(mixing.shares(counts, given), shares, rtol=1e-4)
    np.testing.assert_allclose(mixing.mixed(counts, given), (shares @ given.T)[dense > 0], 1e-4)
