"""Look-ups and comparisons, once what they need is kept."""

import json
import os
import shutil
import subprocess
import urllib.request

import numpy as np

import wortfeld
from commands import run
from harness import Row, seconds, timed
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, VERB
from wortfeld.explorer.server import serving

KWIC = """
library(quanteda); quanteda_options(threads = 2)
read <- function(file) readLines(xzfile(file), encoding = "UTF-8")
texts <- unlist(lapply(list.files(commandArgs(TRUE), full.names = TRUE), read))
tokenising <- system.time(words <- tokens(texts[nzchar(texts)]))[["elapsed"]]
cat(tokenising, min(replicate(2, system.time(kwic(words, "scharf*"))[["elapsed"]])))
"""
HALVES = 20


def best(*line):
    return min(run(*line) for _ in range(5))


def searching(study):
    elapsed, peak = best("concordance", study.corpus("de").path, "scharf*")
    row = Row("`concordance` of `scharf*`", seconds(elapsed), target="30x", notes=f"{peak:.0f} MB")
    if shutil.which("Rscript"):
        line = ["Rscript", "-e", KWIC, study.data / "corpus-de"]
        done = subprocess.run(
            line, check=True, capture_output=True, env=os.environ | {"LANG": "C.UTF-8"}
        )
        tokenising, kwic = map(float, done.stdout.split())
        row.peer, row.ratio = f"quanteda's `kwic` {seconds(kwic)}", kwic / elapsed
        row.notes += f"; quanteda first tokenises for {seconds(tokenising)}"
    yield row


def looking_up(study):
    index, item = study.corpus("de").path, study.work / "one-compound.txt"
    item.write_text("Krankenhaus\n")
    shutil.rmtree(study.cache, ignore_errors=True)
    elapsed, peak = best("compositionality", index, "--items", item)
    title = "`compositionality` of one compound, with only its vectors and lexicon kept"
    yield Row(title, seconds(elapsed), target="0.5 s, 500 MB", notes=f"{peak:.0f} MB")
    shutil.rmtree(study.cache)
    elapsed, peak = run("profile", index, "Wein")
    yield Row("the first `profile` of an index", seconds(elapsed), notes=f"{peak:,.0f} MB")
    for title, (name, *line) in {
        "`profile` of an adjective": ("profile", "scharf"),
        "`profile` of a noun": ("profile", "Haus"),
        "`profile` of a rare compound": ("profile", "Löwenzahn"),
        "`similar --word`": ("similar", "--word", "Blatt"),
        "`senses` of an adjective": ("senses", "--word", "scharf"),
        "`senses` of a noun": ("senses", "--word", "Blatt"),
        "`compositionality` of one compound": ("compositionality", "--items", item),
    }.items():
        elapsed, peak = best(name, index, *line)
        yield Row(title, seconds(elapsed), target="0.5 s, 500 MB", notes=f"{peak:.0f} MB")


def exploring(study):
    """Words are drawn by the root of their frequency, so that common and rare ones both come up."""
    corpus = study.corpus("de")
    known = corpus.words_of([ADJECTIVE, NOUN, VERB], 5)
    weights = np.sqrt(corpus.frequencies[known])
    words = corpus.lemmas(
        np.random.default_rng(0).choice(known, 200, False, weights / weights.sum())
    )
    with serving(corpus.path, study.work / "curation.tsv", 0, wortfeld.Reading()) as address:

        def took(name, **details):
            body = json.dumps({"where": [], **details}).encode()
            target = address.replace("/?", f"/api/{name}?")
            return timed(lambda: urllib.request.urlopen(target, body).read(), 1)[0]

        for title, times in {
            "an entry": [took("entry", word=word) for word in words],
            "a concordance": [took("concordance", search={"query": w}, limit=200) for w in words],
        }.items():
            usual, slow = map(seconds, np.percentile(times, [50, 95]))
            yield Row(
                f"{title} in `explore`, for 95 of 100 words",
                slow,
                target="100 ms",
                notes=f"median {usual}",
            )


def comparing(study):
    corpus = wortfeld.index(study.data / "speeches.jsonl.xz", study.work / "speeches.idx")
    names = wortfeld.documents(corpus)["document"]
    elapsed, peak = best("compare", corpus.path, "--by", "year")
    yield Row(
        f"`compare` of all adjectives in {len(names):,} speeches",
        seconds(elapsed),
        target="2 s",
        notes=f"{peak:.0f} MB",
    )

    def findings(halves, **options):
        table = wortfeld.compare(
            corpus,
            "half",
            metadata=wortfeld.Table({"document": names, "half": halves.tolist()}),
            **options,
        )
        return {row["item"] for row in table if row["q"] is not None and row["q"] < 0.05}

    draws = [np.random.default_rng(seed).integers(0, 2, len(names)) for seed in range(HALVES)]
    for title, options in {
        "adjectives": {},
        "classes": {"classes": True},
        "partners of *Politik*": {"word": "Politik"},
    }.items():
        clean = sum(not findings(halves, **options) for halves in draws)
        yield Row(
            f"random halves of them without a finding: {title}", f"{clean} of {HALVES}", target="19"
        )

    # The speeches that have a word go to one half three times as often as to the other.
    found = []
    for seed, word in enumerate(corpus.lemmas(corpus.words_of([ADJECTIVE])[300 : 300 + HALVES])):
        has_it = np.isin(names, wortfeld.concordance(corpus, word, pos="adjective")["document"])
        lots = np.random.default_rng(seed).random(len(names))
        found.append(word in findings((lots < np.where(has_it, 0.75, 0.5)).astype(int)))
    yield Row(
        "a planted threefold difference, in a word of about 200 uses",
        f"{sum(found)} of {HALVES} found",
    )
