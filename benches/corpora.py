"""Reading, tagging and counting, beside the libraries that people use for each."""

import functools
import gzip
import itertools
import lzma
import shutil

import numpy as np

import wortfeld
from harness import Row, command, seconds, timed, using
from kernels import on_all_paths
from words import NOUN_TAGS, f1, pairs_in, sentences_of
from wortfeld.corpus.corpus import ADJECTIVE, NOUN, VERB

SMALL_FILES = 10_000


def indexing(study):
    import spacy

    for lang, model, target in (("de", "de_core_news_sm", "40x"), ("en", "en_core_web_sm", "2x")):
        folder, output = study.data / f"corpus-{lang}", study.work / f"{lang}.idx"
        elapsed, peak = command("index", folder, "-o", output, "--threads", 2, "--quiet")
        ours = wortfeld.Corpus(output).n_words / elapsed / 2
        sample = []
        for path in sorted(folder.iterdir()):
            with lzma.open(path, "rt", encoding="utf-8") as file:
                sample += itertools.islice(file, 1000, 1080)
        tagger = spacy.load(model, exclude=["parser", "ner"])
        time, docs = timed(functools.partial(lambda t, s: list(t.pipe(s)), tagger, sample), 1)
        theirs = sum(not (token.is_punct or token.is_space) for doc in docs for token in doc) / time
        speeds = f"{ours:,.0f} words/s", f"spaCy sm {theirs:,.0f}"
        yield Row(
            f"`index` of raw corpus-{lang}, per core",
            *speeds,
            ours / theirs,
            target,
            f"{seconds(elapsed)} on two cores, {peak:,.0f} MB",
        )


def splitting(study):
    """A million of the corpus's nouns and adjectives, rare ones included."""
    from compound_split import char_split

    corpus = study.corpus("de")
    lemmas = [word for word in corpus.lemmas(corpus.words_of([NOUN, ADJECTIVE])) if word.isalpha()]
    words = list(itertools.islice(itertools.cycle(lemmas), 1_000_000))
    (path := study.work / "million.txt").write_text("\n".join(["word", *words]), "utf-8")
    elapsed, peak = command(
        "split", "--items", path, "--lang", "de", "-o", study.work / "splits.tsv"
    )
    with using(1):
        ours = timed(lambda: wortfeld.split(words, lang="de"), 1)[0]
    theirs = 100 * timed(lambda: [char_split.split_compound(word) for word in words[::100]], 1)[0]
    notes = f"the command, on two threads: {seconds(elapsed)}, {peak:,.0f} MB"
    yield Row(
        "`split` of a million words, one thread",
        seconds(ours),
        f"CharSplit {seconds(theirs)}",
        theirs / ours,
        "seconds",
        notes,
    )


def annotating(study):
    output = study.work / "de.conllu"
    elapsed, peak = command("annotate", study.corpus("de").path, "-o", output, "--quiet")
    notes = f"{peak:,.0f} MB; writes {output.stat().st_size / 1e6:,.0f} MB"
    output.unlink()
    yield Row("`annotate` from the index of corpus-de", seconds(elapsed), notes=notes)


def file_sizes(study):
    """The same raw text as one file and as many."""
    whole, pieces = study.work / "whole.txt", study.work / "pieces"
    if not pieces.exists():
        files = sorted((study.data / "corpus-en").iterdir())
        whole.write_bytes(text := b"".join(lzma.decompress(path.read_bytes()) for path in files))
        pieces.mkdir()
        lines = text.splitlines(keepends=True)
        step = len(lines) // SMALL_FILES + 1
        for start in range(0, len(lines), step):
            (pieces / f"{start}.txt").write_bytes(b"".join(lines[start : start + step]))
    titles = (
        f"one file of {whole.stat().st_size / 1e6:.0f} MB",
        f"{len(list(pieces.iterdir())):,} files",
    )
    for title, path in zip(titles, (whole, pieces), strict=True):
        elapsed, peak = command(
            "index", path, "-o", study.work / "sized.idx", "--replace", "--threads", 2, "--quiet"
        )
        yield Row(f"`index` of corpus-en as {title}", seconds(elapsed), notes=f"{peak:,.0f} MB")


def treebank(study):
    return sentences_of(study.treebank.read_text("utf-8"))


def other_languages(study):
    """Pairs by word order, against those that a treebank's parse has."""

    dutch, french = (
        study.treebank.with_name(f"{name}-ud-dev.conllu") for name in ("nl_alpino", "fr_sequoia")
    )
    lines = dutch.read_text("utf-8").splitlines()
    raw = wortfeld.texts(line[9:] for line in lines if line.startswith("# text = "))
    for title, source, parsed, target in (
        ("Dutch raw text", raw, dutch, "0.82"),
        ("French CoNLL-U", french, french, ""),
    ):
        found, expected = pairs_in(source, relation="stacked"), pairs_in(parsed, relation="amod")
        yield Row(
            f"F1 of stacked pairs against `amod`, {title}",
            f"{f1(found, expected):.3f}",
            target=target,
        )


def tagged_files(study):
    """Large files in each format, made of the treebank's sentences with a growing vocabulary."""
    paths = [study.work / name for name in ("large.conllu", "large.vrt", "large.ngrams")]
    if not all(path.exists() for path in paths):
        sentences = [words for _, words in treebank(study)]
        with (
            paths[0].open("w", encoding="utf-8") as conllu,
            paths[1].open("w", encoding="utf-8") as vertical,
        ):
            for copy in range(50):
                marked = [
                    [[*w[:2], w[2] + str(copy) * (w[4] in NOUN_TAGS), *w[3:]] for w in s]
                    for s in sentences
                ]
                conllu.write(
                    "".join("".join("\t".join(w) + "\n" for w in s) + "\n" for s in marked) * 20
                )
                vertical.write(
                    "".join(
                        "<s>\n" + "".join(f"{w[1]}\t{w[4]}\t{w[2]}\n" for w in s) + "</s>\n"
                        for s in marked
                    )
                    * 60
                )
        bigrams = sorted(
            {f"{a[1]}_{a[3]} {b[1]}_{b[3]}" for s in sentences for a, b in itertools.pairwise(s)}
        )
        with paths[2].open("w", encoding="utf-8") as ngrams:
            for bigram in bigrams:
                ngrams.writelines(
                    f"{bigram}\t{year}\t{year % 97 + 1}\t1\n" for year in range(500, 2000)
                )
    return paths


def polars_pairs(path):
    import polars as pl

    fields = {".conllu": 10, ".vrt": 3, ".ngrams": 4}[path.suffix]
    schema = {str(at): pl.Int64 if (fields, at) == (4, 2) else pl.String for at in range(fields)}
    rows = pl.scan_csv(
        path,
        separator="\t",
        has_header=False,
        quote_char=None,
        schema=schema,
        missing_columns="insert",
    )
    if path.suffix == ".ngrams":
        tagged = rows.filter(pl.col("0").str.contains(r"^\pL[^ _]*_ADJ \pL[^ _]*_NOUN$"))
        return tagged.group_by("0").agg(pl.col("2").sum().alias("len")).collect(engine="streaming")
    tag, lemma = pl.col("4" if fields == 10 else "1"), pl.col("2")
    pairs = rows.select(
        tag.alias("a"),
        lemma.alias("adjective"),
        tag.shift(-1).alias("n"),
        lemma.shift(-1).alias("noun"),
    )
    wanted = pairs.filter((pl.col("a") == "ADJA") & pl.col("n").is_in(NOUN_TAGS))
    return wanted.group_by("adjective", "noun").len().collect(engine="streaming")


def tagged_pairs(study):
    for path in tagged_files(study):
        options = {"format": "ngrams"} if path.suffix == ".ngrams" else {}
        with using(2):
            ours, found = timed(functools.partial(wortfeld.pairs, path, **options), 5)
        theirs, expected = timed(functools.partial(polars_pairs, path), 5)
        same = "same total" if found.matrix.sum() == expected["len"].sum() else "DIFFERENT"
        work = f"`pairs` from {path.stat().st_size / 1e6:.0f} MB of {path.suffix[1:]}, two threads"
        yield Row(work, seconds(ours), f"Polars {seconds(theirs)}", theirs / ours, "2x", same)

    packed, shards = study.work / "large.conllu.gz", study.work / "shards"
    if not packed.exists():
        with tagged_files(study)[0].open("rb") as source, gzip.open(packed, "wb", 1) as target:
            shutil.copyfileobj(source, target)
        shards.mkdir()
        for number in range(2000):
            (shards / f"{number}.conllu").write_bytes(
                # Identical files would count once.
                f"# sent_id = {number}\n".encode()
                + b"\n\n".join(study.treebank.read_bytes().split(b"\n\n")[:40])
            )

    def unpack():
        with gzip.open(packed) as file:
            while file.read(1 << 20):
                pass

    with using(2):
        ours, theirs = timed(lambda: wortfeld.pairs(packed), 2)[0], timed(unpack, 2)[0]
        many = timed(lambda: wortfeld.pairs(shards), 2)[0]
    yield Row(
        "`pairs` from that CoNLL-U in gzip",
        seconds(ours),
        f"zlib alone {seconds(theirs)}",
        theirs / ours,
        "0.77x",
        "",
    )
    yield Row("`pairs` from 2,000 small CoNLL-U files", seconds(many))


def windows(study):
    from vectorizers import TokenCooccurrenceVectorizer

    for lang, target in (("de", "40x"), ("en", "2x")):
        corpus = study.corpus(lang)
        words = corpus.words_of([NOUN, VERB, ADJECTIVE])
        sample = [
            [f"w{word}" for word in paragraph]
            for paragraph in itertools.islice(corpus.paragraphs(), 12_000)
        ]
        peer = TokenCooccurrenceVectorizer(
            window_radii=5, window_orientations="after", normalize_windows=False, n_threads=1
        )
        peer.fit_transform(sample[:50])
        time, expected = timed(functools.partial(peer.fit_transform, sample), 1)
        small = wortfeld.index(
            [[(word, word, "NN") for word in paragraph] for paragraph in sample], lang="en"
        )
        nouns = small.words_of([NOUN])
        same = np.isclose(
            small.windows([5], nouns, nouns).counts.sum(), 2 * expected.sum(dtype=np.float64)
        )

        def ours(corpus=corpus, words=words, same=same):
            return timed(lambda: corpus.windows([5], words, words), 2)[0] / corpus.n_words, same

        judged = (
            "vectorizers",
            time / sum(map(len, sample)),
            lambda same: "same total on its sample" if same else "DIFFERENT",
        )
        work = f"window of 5, whole vocabulary of corpus-{lang}, per word"
        yield on_all_paths(work, ours, judged, target, lambda time: f"{time * 1e9:,.0f} ns")
