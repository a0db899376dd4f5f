import itertools
import logging
import multiprocessing
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import wortfeld
from toy import RATINGS, conllu, field_counts, pairs_of, random_matrix
from wortfeld import InputError
from wortfeld.corpus import indexing
from wortfeld.numeric import vectors
from wortfeld.numeric.kernels import Bidirectional, Lda, Lsc

WORDS = ["Haus", "Tür", "Baum", "Weg", "Berg", "Fluss"]


@pytest.fixture
def files(write, monkeypatch):
    """Each becomes a shard of its own."""
    monkeypatch.setattr(indexing, "_SHARD_BYTES", 1)
    sentences = (conllu("alte alt ADJ ADJA", f"{noun} {noun} NOUN NN") for noun in WORDS)
    return [
        write(f"texts/{number}.conllu", text * (number + 1))
        for number, text in enumerate(sentences)
    ]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def fit(_=None):
    return Lsc(5, 5).fit(random_matrix(50, 50, 0.3, 0)).log_likelihoods


@pytest.mark.parametrize(
    "endless",
    [
        lambda matrix: Lda(sweeps=10**9).fit(matrix),
        lambda matrix: Lsc(iterations=10**9, tolerance=0).fit(matrix),
        lambda matrix: Bidirectional("lda", sweeps=10**9).fit(matrix),
        lambda _: vectors.average_linkage(
            vectors.unit(np.random.default_rng(0).random((400_000, 8))), np.ones(400_000)
        ),
    ],
)
def test_ctrl_c_stops_a_fit_that_has_released_the_gil(endless, request):
    # A background job inherits SIGINT as ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless(random_matrix(200, 200, 0.3, 0))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_fits_work_in_threads_and_after_a_fork():
    expected = fit()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(fit, range(8))) == [expected] * 8
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit).get(60) == expected


@pytest.mark.parametrize(
    "line",
    ["pairs big.conllu -o out", "cluster big.conllu -o out", "index big.conllu -o out --replace"],
)
def test_a_full_disk_leaves_the_earlier_output(cli, write, tmp_path, line):
    write("small.conllu", conllu("alte alt ADJ ADJA", "Tür Tür NOUN NN"))
    write(
        "big.conllu",
        "".join(conllu("alte alt ADJ ADJA", f"Tür Tür{n} NOUN NN") for n in range(2000)),
    )
    cli(*line.replace("big", "small").split())
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))}
    assert "too large" in cli(*line.split(), status=2, **full).stderr
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_an_interrupted_index_resumes(files, tmp_path, monkeypatch, caplog):
    wortfeld.index(files, "expected")
    build, built = indexing._build_shard, []

    def interrupted(task):
        built.append(task)
        if len(built) == 4:
            raise KeyboardInterrupt
        build(task)

    monkeypatch.setattr(indexing, "_build_shard", interrupted)
    with pytest.raises(KeyboardInterrupt):
        wortfeld.index(files, "index")
    with pytest.raises(InputError, match="unfinished"):
        wortfeld.pairs("index.wortfeld-partial")
    with caplog.at_level(logging.INFO):
        wortfeld.index(files, "index")
    assert "3 of 6 shards" in caplog.text and len(built) == 7
    assert contents(tmp_path / "index") == contents(tmp_path / "expected")


@pytest.mark.parametrize("lost", ["*.ids", "*.types", "*.counts", "drafts.json", "wortfeld-*"])
def test_a_shard_that_a_power_cut_damaged_is_read_again(files, tmp_path, monkeypatch, caplog, lost):
    def interrupted(*_):
        raise KeyboardInterrupt

    wortfeld.index(files, "expected")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(indexing, "_merged", interrupted)
        wortfeld.index(files, "index")
    for path in min((tmp_path / "index.wortfeld-partial").iterdir()).glob(lost):
        path.write_bytes(bytes(path.stat().st_size))
    with caplog.at_level(logging.INFO):
        wortfeld.index(files, "index")
    assert "5 of 6 shards" in caplog.text
    assert contents(tmp_path / "index") == contents(tmp_path / "expected")


def test_adding_files_equals_indexing_them_all(files, tmp_path, write):
    wortfeld.index(files, "expected")
    wortfeld.index(files[::2], "index")
    wortfeld.index(tmp_path / "texts", "index", add=True)
    assert contents(tmp_path / "index") == contents(tmp_path / "expected")
    with pytest.raises(InputError, match="in the index already"):
        wortfeld.index(write("copy", files[0].read_bytes()), "index", add=True)
    with pytest.raises(InputError, match="another language"):
        wortfeld.pairs("index", lang="en")
    assert pairs_of(["index", field_counts()])["alt Fluss"] == 6


@pytest.mark.parametrize("annotator", ["fast", "hanta"])
def test_adding_knows_a_file_by_its_text(write, annotator):
    wortfeld.index(write("texts/a", "Ein altes Haus."), "index", annotator=annotator)
    write("texts/b", "Eine rote Tür.")
    both = wortfeld.index("texts", "index", add=True, annotator=annotator)
    assert pairs_of(both) == {"alt Haus": 1, "rot Tür": 1}
    with pytest.raises(InputError, match="has changed"):
        wortfeld.index(
            write("texts/a", "Ein neues Haus.").relative_to(Path.cwd()), "index", add=True
        )


def test_no_index_is_counted_twice(files):
    wortfeld.index(files[:2], "first")
    wortfeld.index(files[1:], "second")
    with pytest.raises(InputError, match="in the index already"):
        wortfeld.pairs(["first", "second"])


def test_sentences_in_memory_can_be_added(files):
    wortfeld.index(files[0], "index")
    added = wortfeld.index([[("rote", "rot", "ADJA"), ("Tür", "Tür", "NN")]], "index", add=True)
    assert pairs_of(added) == {"alt Haus": 1, "rot Tür": 1}


DIE_AT_A_CHANGE_ON_DISK = """
import itertools, os, signal, sys
from wortfeld.cli import main
fatal, changes = int(sys.argv.pop(1)), itertools.count()
def watch(event, _):
    if event in ("os.rename", "os.remove", "os.rmdir") and next(changes) == fatal:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
main()
"""


@pytest.mark.parametrize(
    "line", ["pairs new -o out", "index new -o out --replace", "index new -o out --add"]
)
def test_a_kill_at_any_step_leaves_the_old_output_or_the_new(cli, write, tmp_path, line):
    def start_again():
        for path in tmp_path.glob("out*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        old = write("old", conllu("alte alt ADJ ADJA", "Tür Tür NOUN NN"))
        wortfeld.index(old, "out") if "index" in line else wortfeld.pairs(old).write("out")
        return pairs_of("out")

    write("new", conllu("rote rot ADJ ADJA", "Hut Hut NOUN NN"))
    old = start_again()
    cli(*line.split())
    new = pairs_of("out")
    for step in itertools.count():
        start_again()
        command = [sys.executable, "-c", DIE_AT_A_CHANGE_ON_DISK, str(step), *line.split()]
        if subprocess.run(command, capture_output=True).returncode != -signal.SIGKILL:
            break
        left = "out" if Path("out").exists() else "out.wortfeld-partial/previous"
        if (found := pairs_of(left)) != old:
            assert found == new
            break
        cli(*line.split())
        assert pairs_of("out") == new
    assert step > 0


def kill_the_first_worker_that_builds_a_shard(marker):
    build = indexing.prepared

    def dying(*arguments):
        try:
            marker.touch(exist_ok=False)
        except FileExistsError:
            time.sleep(0.1)
            return build(*arguments)
        return os.kill(os.getpid(), signal.SIGKILL)

    indexing.prepared = dying


def test_a_cluster_gives_the_local_result_though_a_worker_is_killed(
    files, corpus, speeches, tmp_path, cli
):
    distributed = pytest.importorskip("distributed")

    def results(folder):
        sweeps = wortfeld.compositionality_experiment(
            corpus, RATINGS, folder, windows=[2], classes=[2]
        )
        # A copy has nothing kept.
        index = shutil.copytree(speeches, f"{folder}-index")
        return (
            pairs_of(files),
            pairs_of(corpus),
            wortfeld.compositionality(corpus, RATINGS),
            sweeps,
            str(wortfeld.profile(index, "rot")),
            wortfeld.compare(index, "party", classes=True),
            wortfeld.concordance(index, "rot", partner="Fahne"),
        )

    wortfeld.index(files, "local")
    expected = results("local-sweeps")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        client.run(kill_the_first_worker_that_builds_a_shard, tmp_path / "killed")
        cli("index", *files, "-o", "spread", "--scheduler", cluster.scheduler_address)
        with wortfeld.config(scheduler=cluster.scheduler_address):
            assert results("spread-sweeps") == expected
    assert (tmp_path / "killed").exists()
    assert contents(tmp_path / "spread") == contents(tmp_path / "local")
