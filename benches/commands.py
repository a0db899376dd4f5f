"""Whole commands, from start to exit, on two threads."""

import shutil

import numpy as np

import wortfeld
from harness import Row, command, in_turns, seconds, timed, using
from kernels import shared_matrix
from wortfeld.attributes import baseline
from wortfeld.compositional.lexicon import Lexicon
from wortfeld.space.corpus_contexts import CorpusContexts

SEEDS = range(3)
COLD_SWEEPS = 200
LONG = (
    "`cluster`, English",
    "`compositionality --all`",
    "`cooccurrences` of the whole vocabulary",
    "`compositionality`, English",
    "the first `similar --word` of an index",
)
"""These take over five seconds, and are timed on one thread too."""
ENGLISH_ITEMS = "en-open-compounds"


def run(*arguments):
    return command(*arguments, "--threads", 2, "--quiet")


def paper(study):
    thinned = study.pair_table, "--min-count", 1, "--min-partners", 20, "-o", study.work / "model"
    matrix = shared_matrix(study).astype(np.float32)
    product = timed(lambda: matrix @ matrix.T)[0]
    plain, peak = min(run("cluster", *thinned, "--method", "bin") for _ in range(3))
    yield Row(
        "`cluster --method bin`, the pair table",
        seconds(plain),
        f"one SciPy `B @ B.T` {seconds(product)}",
        product / plain,
        "0.33x, 300 MB",
        f"{peak:.0f} MB",
    )
    topics, peak = run("cluster", *thinned, "--method", "lda")
    yield Row(
        "`cluster --method lda`, the pair table",
        seconds(topics),
        f"`bin` {seconds(plain)}",
        plain / topics,
        "0.1x",
        f"{peak:.0f} MB",
    )


def warm_starts(study):
    counts, gold = (
        wortfeld.pairs(study.pair_table).thinned(1, 20),
        study.gold("de-adjective-attributes"),
    )

    def mean_ari(**options):
        models = [wortfeld.cluster(counts, "lda", seed=seed, **options) for seed in SEEDS]
        return " / ".join(
            f"{np.mean([wortfeld.evaluate(m, gold, cut=cut)['ari'] for m in models]):.3f}"
            for cut in ("leaf", "topmost", "jaccard")
        )

    cold = f"{COLD_SWEEPS} cold sweeps a round {mean_ari(cold_start=True, sweeps=COLD_SWEEPS)}"
    yield Row(
        "ARI of `lda`: leaf / topmost / jaccard",
        mean_ari(),
        cold,
        None,
        "as good",
        f"mean of {len(SEEDS)} seeds",
    )


def defaults(study):
    corpus, items = study.corpus("de"), study.gold("de-compounds")
    with using(2):
        training = timed(lambda: baseline.train(corpus, 0, repeatable=False), 1)[0]
    for name, *options in (
        ("cluster", "-o", study.work / "model"),
        ("compositionality", "--items", items),
    ):
        shutil.rmtree(study.cache, ignore_errors=True)
        elapsed, peak = run(name, corpus.path, *options)
        yield Row(
            f"`{name}` from the index of corpus-de",
            seconds(elapsed),
            f"training word2vec {seconds(training)}",
            training / elapsed,
            "10x",
            f"{peak:,.0f} MB",
        )


def command_lines(study):
    """Every command that no other group times. Later ones read what earlier ones write."""
    index, english, work = study.corpus("de").path, study.corpus("en").path, study.work
    model, items = work / "table-model", ("--items", study.gold("de-compounds"))
    return {
        "`cluster`, the pair table": ("cluster", study.pair_table, "-o", model),
        "`cluster`, English": ("cluster", english, "-o", work / "model"),
        "`classes`": ("classes", model),
        "`classes --overlap`": ("classes", model, "--overlap"),
        "`show`": ("show", model, "heiß"),
        "`frames`, one noun": ("frames", model, "Haar"),
        "`frames`, all nouns": ("frames", model),
        "`evaluate`": ("evaluate", model, study.gold("de-adjective-attributes")),
        "`report`": ("report", model, "-o", work / "page.html"),
        "`pairs` from the index": ("pairs", index),
        "`compositionality --all`": ("compositionality", index, "--all"),
        "`cooccurrences` of the whole vocabulary": ("cooccurrences", index),
        "`cooccurrences --items`": ("cooccurrences", index, *items),
        "`compositionality --method lsc`": ("compositionality", index, *items, "--method", "lsc"),
        "`compositionality`, English": (
            "compositionality",
            english,
            "--items",
            study.gold(ENGLISH_ITEMS),
        ),
        "the first `similar --word` of an index": ("similar", index, "--word", "Blatt"),
        "`lsc`, the pair table": ("lsc", study.pair_table),
        "`demo`": ("demo", "-o", work / "demo"),
    }


def others(study):
    shutil.rmtree(study.work / "demo", ignore_errors=True)
    for title, line in command_lines(study).items():
        threads = (2, 1) if title in LONG else (2,)
        (elapsed, peak), *alone = in_turns(*(study.afresh(line, count) for count in threads))
        notes = f"{peak:,.0f} MB" + "".join(
            f"; two threads {t / elapsed:.2f}x one" for t, _ in alone
        )
        yield Row(title, seconds(elapsed), target="5 s" * ("--method" in line), notes=notes)
    yield Row("`--help`", seconds(min(command("--help")[0] for _ in range(3))), target="0.2 s")
    opening = opening_time(study.work / "page.html")
    yield Row("opening that report in Chromium", seconds(opening), target="1 s")


def long_lists(study):
    """Compounds of all frequencies, which the user's list leaves to be split."""
    corpus, items = study.corpus("de"), study.work / "long-list.tsv"
    words = [item.expression.text for item in Lexicon(CorpusContexts(corpus), 6).items]
    for size in (5_000, 50_000):
        chosen = np.random.default_rng(0).choice(words, size, replace=False)
        wortfeld.Table({"expression": chosen.tolist()}).write(items)
        shutil.rmtree(study.cache, ignore_errors=True)
        elapsed, peak = run("compositionality", corpus.path, "--items", items)
        title = f"`compositionality` of a list of {size:,}"
        yield Row(title, seconds(elapsed), target="60 s, 2 GB", notes=f"{peak:,.0f} MB")


def opening_time(path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        return min(
            timed(lambda page=page: page.goto(path.absolute().as_uri()), 1)[0]
            for page in (browser.new_page(), browser.new_page())
        )
