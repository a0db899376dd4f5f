"""Lemmas, pairs and splits against labelled data: `python benches/words.py DATA [--errors]`.

DATA is as for `speed.py`, and has `../cases/words.tsv` beside it.
"""

import csv
import itertools
import re
import sys
from collections import Counter
from pathlib import Path

import wortfeld
from harness import markdown

NOUN_TAGS = ["NN", "NE"]


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def sentences_of(conllu):
    """Each sentence's text, and its words as CoNLL-U fields."""
    for block in conllu.strip().split("\n\n"):
        lines = block.splitlines()
        text = next(line[9:] for line in lines if line.startswith("# text = "))
        yield text, [line.split("\t") for line in lines if line.split("\t")[0].isdecimal()]


def annotated(texts, lang):
    """The words of each text."""
    paragraphs = wortfeld.annotate(wortfeld.texts(texts), lang=lang).split("# newpar\n")[1:]
    return [[word for _, words in sentences_of(text) for word in words] for text in paragraphs]


def pairs_in(source, **options):
    found = Counter()
    for row in wortfeld.pairs(source, **options).table():
        found[row["adjective"].lower(), row["noun"].lower()] += row["count"]
    return found


def precision_recall(found, expected):
    hits = (found & expected).total()
    return hits / found.total(), hits / expected.total()


def f1(found, expected):
    return 2 * (found & expected).total() / (found.total() + expected.total())


def cited_alike(found, expected):
    """Treebanks cite *ander*, *erst* and *letzt* with an ending, and not all of them."""

    def bare(pairs):
        return Counter(
            (re.sub("(er)+$", "", adjective), noun) for adjective, noun in pairs.elements()
        )

    figure = f"{f1(bare(found), bare(expected)):.3f}"
    return "the same, ignoring an adjective's final *-er*", "", figure, []


def differences(found, expected):
    return [f"+{found - expected}", f"-{expected - found}"]


def share(wrong, items):
    return f"{1 - len(wrong) / len(items):.3f}", wrong


def lemmas(data):
    rows = rows_of(data / "gold/de-lemmas.tsv")
    wrong = []
    for row, words in zip(rows, annotated([row["sentence"] for row in rows], "de"), strict=True):
        if row["lemma"] not in (found := [word[2] for word in words if word[1] == row["form"]]):
            wrong.append(f"{row['sentence']} {found}, not {row['lemma']}")
    yield "`de-lemmas.tsv`, share right", "0.92", *share(wrong, rows)


def _answer(row):
    text, lang = row["input"].replace("\\n", "\n"), row["lang"]
    if row["task"] == "split":
        (found,) = wortfeld.split([text], lang=lang)
        return f"{found['modifier']}|{found['head']}" if found["head"] else "-"
    if row["task"] == "lemma":
        form = row["expected"].partition("=")[0]
        return next((f"{form}={w[2]}" for w in annotated([text], lang)[0] if w[1] == form), "-")
    (path := wortfeld.io.paths.scratch_path()).write_text(text + "\n", encoding="utf-8")
    pairs = wortfeld.pairs(path, lang=lang).table()
    return "; ".join(sorted(f"{pair['adjective']} {pair['noun']}" for pair in pairs)) or "-"


def cases(data):
    rows = rows_of(data.parent / "cases/words.tsv")
    answers = ((row, _answer(row)) for row in rows)
    wrong = [
        f"{r['input']} {found}, not {r['expected']}"
        for r, found in answers
        if found != r["expected"]
    ]
    yield "`cases/words.tsv`, share right", "0.95", *share(wrong, rows)


def splits(data):
    rows = rows_of(data / "gold/de-splits.tsv")
    answers = list(
        zip(rows, wortfeld.split([row["expression"] for row in rows], lang="de"), strict=True)
    )
    compounds = [(row, found) for row, found in answers if row["head"] != "-"]
    others = [found for row, found in answers if row["head"] == "-"]
    wrong = [
        f"{found['modifier']}|{found['head']}, not {row['modifier']} {row['head']}"
        for row, found in compounds
        if found["modifier"] not in row["modifier"].split("|") or found["head"] != row["head"]
    ]
    yield "`de-splits.tsv`, both parts right", "0.97", *share(wrong, compounds)
    cut = [f"{found['modifier']}|{found['head']}" for found in others if found["head"]]
    yield "`de-splits.tsv`, non-compounds cut", "0.03", f"{len(cut) / len(others):.3f}", cut


def german(data):
    texts, parsed = zip(
        *sentences_of((data / "formats/de_gsd-ud-dev.conllu").read_text("utf-8")), strict=True
    )
    neighbours = (pair for words in parsed for pair in itertools.pairwise(words))
    expected = Counter(
        (a[2].lower(), n[2].lower()) for a, n in neighbours if a[4] == "ADJA" and n[4] in NOUN_TAGS
    )
    found = pairs_in(wortfeld.texts(texts))
    yield (
        "German pairs on GSD, F1",
        "0.91",
        f"{f1(found, expected):.3f}",
        differences(found, expected),
    )

    yield cited_alike(found, expected)

    found, expected = Counter(), Counter()
    for text, words, ours in zip(texts, parsed, annotated(texts, "de"), strict=True):
        expected.update(
            (text, w[1].lower(), words[int(w[6]) - 1][1]) for w in words if w[7] == "compound:prt"
        )
        particles = [w[1].lower() for w in ours if w[9] == "Role=Particle"]
        for form, lemma in (w[1:3] for w in ours if w[9] == "Role=Finite"):
            added = [
                p for p in particles if lemma.startswith(p) and not form.lower().startswith(p[:2])
            ]
            found.update([(text, max(added, key=len), form)] if added else [])
    figures = "{:.3f}; {:.3f}".format(*precision_recall(found, expected))
    errors = [
        f"{sign}{e}"
        for sign, some in (("+", found - expected), ("-", expected - found))
        for e in some
    ]
    yield "separated particles on GSD, precision; recall", "0.92; 0.91", figures, errors


def web(data):
    """Chats and web pages, which neither the vocabulary nor any setting has seen."""
    blocks = (data / "formats/empirist.vrt").read_text("utf-8").split("</s>")
    sentences = [[line.split("\t") for line in b.splitlines() if "\t" in line] for b in blocks]
    texts = [" ".join(word[0] for word in words) for words in sentences if words]
    neighbours = (pair for words in sentences for pair in itertools.pairwise(words))
    expected = Counter(
        (a[6].lower(), n[6].lower()) for a, n in neighbours if a[1] == "ADJA" and n[1] in NOUN_TAGS
    )
    found = pairs_in(wortfeld.texts(texts), lang="de")
    figure = f"{f1(found, expected):.3f}"
    yield "German pairs on EmpiriST, F1", "", figure, differences(found, expected)
    yield cited_alike(found, expected)


def english(data):
    texts, parsed = zip(
        *sentences_of((data / "formats/en_ewt-ud-dev.conllu").read_text("utf-8")), strict=True
    )
    expected = Counter(
        (w[2].lower(), head[2].lower())
        for words in parsed
        for w in words
        if (w[3], w[7]) == ("ADJ", "amod")
        and (head := words[int(w[6]) - 1])[3] in ("NOUN", "PROPN")
    )
    found = pairs_in(wortfeld.texts(texts), relation="stacked")
    yield (
        "English pairs against EWT's `amod`, F1",
        "0.78",
        f"{f1(found, expected):.3f}",
        differences(found, expected),
    )


def peers(data):
    """CharSplit always cuts, so its best cut counts where it scores above 0."""
    from compound_split import char_split

    rows = rows_of(data / "gold/de-splits.tsv")
    cuts = [(row["head"], *char_split.split_compound(row["expression"])[0]) for row in rows]
    right = [
        score > 0 and last.lower() == head.lower() for head, score, _, last in cuts if head != "-"
    ]
    cut = [score > 0 for head, score, _, _ in cuts if head == "-"]
    figures = f"{sum(right) / len(right):.3f}; {sum(cut) / len(cut):.3f}"
    yield "CharSplit on `de-splits.tsv`: head right; non-compounds cut", "", figures, []


GROUPS = [lemmas, cases, splits, german, web, english, peers]


def main(data, *names):
    chosen = [group for group in GROUPS if group.__name__ in names] or GROUPS
    rows = [row for group in chosen for row in group(Path(data))]
    print(markdown(["Measure", "Target", "Wortfeld"], [row[:3] for row in rows]))
    if "--errors" in names:
        print(*(error for row in rows for error in row[3]), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
