"""Small inputs whose right answers are known."""

import html
import random

import numpy as np
from scipy import sparse

import wortfeld

FIELDS = {
    "heiß warm kalt lau": "Wasser Suppe Tee Bad Luft Ofen",
    "rot blau grün gelb": "Kleid Hemd Tuch Fahne Wand Hut",
    "laut leise schrill dumpf": "Ton Schrei Ruf Klang Lied Knall",
}
TOPICS = {
    "Apfel Baum Apfelbaum Birne Blatt": "Garten Frucht Ast Ernte Laub Wurzel",
    "Löwe Tiger": "Mähne Beute Steppe Rudel Käfig Pranke",
    "Zahn Kiefer": "Arzt Bohrer Schmerz Plombe Mund Karies",
    "Löwenzahn Klee": "Wiese Blüte Unkraut Biene Rasen Samen",
    "Blatt Zeitung Papier": "Artikel Leser Druck Verlag Seite Tinte",
}
RATINGS = wortfeld.Table(
    {
        "expression": ["Apfelbaum", "Löwenzahn", "Birne", "Tiger", "Klee"],
        "modifier": ["Apfel", "Löwe", "Apfel", "Löwe", "Zahn"],
        "head": ["Baum", "Zahn", "Kiefer", "Zeitung", "Löwenzahn"],
        "head_rating": [6, 1, 2, 1.5, 5],
    }
)


def field_counts():
    draw = random.Random(0)
    return wortfeld.Counts.from_rows(
        (adjective, noun, draw.randint(3, 9))
        for adjectives, nouns in FIELDS.items()
        for adjective in adjectives.split()
        for noun in nouns.split()
    )


def compound_corpus(sentences=1500):
    """Tagged sentences, each about one topic, with a pair of one field."""
    draw = random.Random(0)
    for _ in range(sentences):
        words, contexts = draw.choice(list(TOPICS.items()))
        nouns = [draw.choice(words.split()), *draw.sample(contexts.split(), 3)]
        yield [(noun, noun, "NN") for noun in nouns]
        adjective, noun = (draw.choice(side.split()) for side in draw.choice(list(FIELDS.items())))
        yield [(adjective + "e", adjective, "ADJA"), (noun, noun, "NN"), (".", ".", "$.")]


def random_matrix(rows, columns, density, seed):
    generator = np.random.default_rng(seed)
    values = generator.integers(1, 9, (rows, columns)) * (
        generator.random((rows, columns)) < density
    )
    return sparse.csr_array(values.astype(float))


def conllu(*tokens):
    """One sentence, from `form lemma upos xpos [head relation]` for each token."""
    lines = []
    for number, token in enumerate(tokens, start=1):
        form, lemma, upos, xpos, head, relation = [*token.split(), "_", "_"][:6]
        lines.append(f"{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(lines) + "\n"


def pairs_of(inputs, **options):
    rows = wortfeld.pairs(inputs, **options).table()
    return {f"{row['adjective']} {row['noun']}": row["count"] for row in rows}


def lemmas_of(corpus):
    return set(corpus.lemmas(np.flatnonzero(corpus.frequencies)))


def groups(table):
    """The classes of a table `word class`, as sets of words."""
    members = {}
    for row in table:
        if row["class"]:
            members.setdefault(row["class"], set()).add(row["word"])
    return {frozenset(words) for words in members.values()}


def speeches(count=60):
    """Records in which only party A speaks of *rote Fahnen*, and *schrill* comes up in 2020."""
    draw = random.Random(0)
    for number in range(count):
        party, year = "AB"[number % 2], 2018 + number // 2 % 3
        pairs = []
        for _ in range(30):
            adjectives, nouns = draw.choice(list(FIELDS.items()))
            pairs.append((draw.choice(adjectives.split()), draw.choice(nouns.split())))
        pairs += [("rot", "Fahne")] * 3 * (party == "A") + [("schrill", "Ton")] * 5 * (year == 2020)
        yield (
            {
                "id": f"s{number}",
                "party": party,
                "year": year,
                "date": f"{year}-0{1 + number % 9}-01",
            },
            pairs,
        )


def speeches_as_vertical(hostile="</script><img src=x>"):
    lines = []
    for fields, pairs in speeches():
        lines.append("<text {}>".format(" ".join(f'{k}="{v}"' for k, v in fields.items())))
        for adjective, noun in pairs:
            words = [
                "Wir PPER wir",
                "sehen VVFIN sehen",
                f"{adjective}e ADJA {adjective}",
                f"{noun} NN {noun}",
                ". $. .",
            ]
            lines += ["<s>", *(word.replace(" ", "\t") for word in words), "</s>"]
        lines.append("</text>")
    marked = html.escape(hostile).replace(" ", "_")
    tokens = [f"{marked}\tXY\t{marked}", "Apfelbaum\tNN\tApfelbaum", "=1+1\tXY\t=1+1"]
    return "\n".join(
        [*lines, f'<text id="{html.escape(hostile)}">', "<s>", *tokens, "</s>", "</text>\n"]
    )
