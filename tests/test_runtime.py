"""Work on a second thread gives the same results, and stops with the first."""

import threading
import time
from concurrent.futures import CancelledError

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import wortfeld
from toy import random_matrix
from wortfeld.base import runtime
from wortfeld.numeric.kernels import Lda
from wortfeld.numeric.vectors import principal_axes


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(runtime, "_cores", lambda: 2)


@pytest.mark.parametrize(("threads", "is_apart"), [(None, True), (1, False)])
def test_a_limit_on_threads_keeps_all_work_on_the_first(threads, is_apart):
    with wortfeld.config(threads=threads), runtime.beside(threading.get_ident) as other:
        assert (other() != threading.get_ident()) == is_apart


@pytest.mark.parametrize(
    "endless",
    [
        lambda: Lda(sweeps=10**9).fit(random_matrix(50, 50, 0.3, 0)),
        lambda: sum(runtime.steps(range(10**15), "adding")),
    ],
)
def test_an_interruption_stops_the_work_beside(endless):
    with pytest.raises(KeyboardInterrupt), runtime.beside(endless) as result:
        time.sleep(0.1)
        raise KeyboardInterrupt
    with pytest.raises(CancelledError):
        result()


@pytest.mark.parametrize("count", range(4))
def test_results_made_ahead_come_in_order(count):
    assert list(runtime.one_ahead(str, range(count))) == list(map(str, range(count)))


def test_a_model_is_the_same_on_one_thread(corpus, tmp_path):
    for threads in (1, 2):
        with wortfeld.config(threads=threads):
            wortfeld.cluster(corpus).save(f"model{threads}")
    assert (tmp_path / "model1").read_bytes() == (tmp_path / "model2").read_bytes()


def test_streamed_results_come_in_order_and_few_are_made_ahead():
    made = []

    def work(number):
        made.append(number)
        return -number

    with wortfeld.config(threads=2):
        for number, result in enumerate(runtime.streamed_on_threads(work, range(100))):
            assert result == -number and len(made) <= number + 6
    assert len(made) == 100


def test_axes_are_the_same_whatever_threads_blas_may_use():
    vectors, found = np.random.default_rng(0).integers(-9, 9, (1000, 640)), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(principal_axes(vectors, 640, 0.5))
    assert np.array_equal(*found)


def test_negative_seeds_are_refused_before_any_reading():
    for call, inputs in (wortfeld.evaluate, ["missing"] * 2), (wortfeld.baseline, ["missing"]):
        with pytest.raises(wortfeld.InputError, match="seed must be a whole number"):
            call(*inputs, seed=-1)
