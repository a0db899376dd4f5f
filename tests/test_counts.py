import pickle
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from wortfeld import Counts, InputError
from wortfeld.numeric.compressed import Compressed
from wortfeld.numeric.sparse import renumbered

# Long words with one beginning must be told apart by their ends.
WORDS = st.builds(
    str.__add__, st.sampled_from(["", "Donaudampfschiff"]), st.text("\0aZäß😀", max_size=2)
)


@given(st.lists(st.tuples(WORDS, WORDS, st.integers(0, 9))))
def test_counts_are_summed_and_sorted_as_python_would(entries):
    expected = Counter()
    for adjective, noun, count in entries:
        expected[adjective, noun] += count
    table = pickle.loads(pickle.dumps(Counts.from_rows(entries))).table()
    found = list(zip(table["adjective"], table["noun"], table["count"], strict=True))
    assert found == sorted((*pair, count) for pair, count in expected.items() if count)


@pytest.mark.parametrize("seed", range(5))
def test_compressing_entries_agrees_with_scipy(seed):
    random, shape = np.random.default_rng(seed), (300, 20)
    rows, columns = (random.integers(size, size=10**seed) for size in shape)
    values = random.random(len(rows))
    found = Compressed.of_entries(rows, columns, values, shape)
    expected = sparse.csr_array((values, (rows, columns)), shape=shape)
    assert found.csr().has_canonical_format
    assert np.allclose(found.csr().toarray(), expected.toarray())
    assert all(np.allclose(found.sum(axis), expected.sum(axis)) for axis in (0, 1))
    assert all(map(np.array_equal, renumbered(rows), np.unique(rows, return_inverse=True)))


def test_an_entry_outside_the_matrix_is_refused():
    with pytest.raises(InputError, match="outside"):
        Compressed.of_entries(np.array([0]), np.array([2]), np.array([1.0]), (2, 2))


def test_pairs_of_a_file_are_written_without_loading_scipy(write):
    script = (
        "import sys, wortfeld; wortfeld.pairs(sys.argv[1], lang='de').write();"
        "print('scipy' in sys.modules)"
    )
    line = [sys.executable, "-c", script, write("text.txt", "Ein altes Haus steht dort.")]
    *_, pair, is_loaded = subprocess.check_output(line, text=True).splitlines()
    assert (pair.split()[:3], is_loaded) == (["alt", "Haus", "1"], "False")


@given(st.lists(st.text("aä😀", min_size=1, max_size=70), min_size=1, unique=True))
def test_words_of_any_length_are_written_whole(tmp_path_factory, words):
    path = tmp_path_factory.mktemp("counts") / "pairs.tsv"
    Counts.from_rows([(word, word, 2) for word in words]).write(path, ("a", "b", "n"))
    lines = ["a\tb\tn", *(f"{word}\t{word}\t2" for word in sorted(words))]
    assert path.read_text(encoding="utf-8") == "\n".join(lines) + "\n"


def test_a_file_is_indexed_and_annotated_without_loading_numpy(write):
    script = (
        "import sys, wortfeld; print(wortfeld.index(sys.argv[1], lang='de'));"
        "wortfeld.annotate(sys.argv[1], lang='de'); print('numpy' in sys.modules)"
    )
    line = [sys.executable, "-c", script, write("text.txt", "Ein altes Haus steht dort.")]
    subprocess.check_call(line)  # The first run may have to pack the tagger.
    printed = subprocess.check_output(line, text=True).splitlines()
    assert printed == ["5 words (de) of 5 lemmas in 1 file", "False"]
