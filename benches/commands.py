"""Whole commands, from start to exit, on two threads."""

import numpy as np

import wortfeld
from harness import Row, command, seconds, timed, using
from kernels import shared_matrix
from wortfeld.attributes import baseline

SEEDS = range(3)
COLD_SWEEPS = 200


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
    """Left out of a full run, since cold starts take minutes."""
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
        elapsed, peak = run(name, corpus.path, *options)
        yield Row(
            f"`{name}` from the index of corpus-de",
            seconds(elapsed),
            f"training word2vec {seconds(training)}",
            training / elapsed,
            "10x",
            f"{peak:,.0f} MB",
        )


def others(study):
    index, model, work = study.corpus("de").path, study.work / "table-model", study.work
    lines = {
        "`cluster`, the pair table": ("cluster", study.pair_table, "-o", model),
        "`classes`": ("classes", model),
        "`classes --overlap`": ("classes", model, "--overlap"),
        "`show`": ("show", model, "heiß"),
        "`frames`, one noun": ("frames", model, "Haar"),
        "`evaluate`": ("evaluate", model, study.gold("de-adjective-attributes")),
        "`report`": ("report", model, "-o", work / "page.html"),
        "`pairs` from the index": ("pairs", index),
        "`similar --word`": ("similar", index, "--word", "Blatt"),
        "`senses`": ("senses", index, "--word", "Blatt"),
        "`lsc`, the pair table": ("lsc", study.pair_table),
        "`demo`": ("demo", "-o", work / "demo"),
    }
    elapsed, peak = run(
        "compositionality",
        index,
        "--items",
        study.gold("de-compounds"),
        "--method",
        "lsc",
        "--window",
        20,
    )
    yield Row(
        "`compositionality --method lsc` from the index",
        seconds(elapsed),
        "",
        None,
        "5 s",
        f"{peak:,.0f} MB",
    )
    for title, line in lines.items():
        elapsed, peak = run(*line)
        yield Row(title, seconds(elapsed), "", None, "", f"{peak:,.0f} MB")
    yield Row(
        "`--help`", seconds(min(command("--help")[0] for _ in range(3))), "", None, "0.2 s", ""
    )
    yield Row(
        "opening that report in Chromium",
        seconds(opening_time(work / "page.html")),
        "",
        None,
        "1 s",
        "14,800 words",
    )


def opening_time(path):
    import shutil

    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        return min(
            timed(lambda page=page: page.goto(path.absolute().as_uri()), 1)[0]
            for page in (browser.new_page(), browser.new_page())
        )
