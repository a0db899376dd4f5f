"""A user's table, which wins over the model."""

import pytest

import wortfeld
from toy import field_counts, groups
from wortfeld import InputError
from wortfeld.explorer.curation_file import CurationFile
from wortfeld.io.files import FileOptions

TABLE = """word class
heiß Hitze
warm Hitze
lau -
schrill Farbe
schrill Klang
rot Farbe
laut Klang
sengend Hitze
""".replace(" ", "\t")


@pytest.fixture(scope="module")
def model():
    return wortfeld.cluster(field_counts())


def classes_of(table, word):
    return [row["class"] for row in table if row["word"] == word]


def test_words_are_moved_discarded_and_given_several_classes(model, write):
    before = model.classes()
    table = model.curated(write("mine.tsv", TABLE)).classes()
    assert groups(table) >= {
        frozenset(own.split())
        for own in ("heiß warm sengend", "rot schrill", "laut schrill", "kalt")
    }
    assert {row["word"]: row["reason"] for row in table if row["reason"]} == {
        "lau": "discarded",
        "sengend": "not in the model",
    }
    assert classes_of(table, "kalt") == ["kalt"]
    assert model.classes() == before


def test_each_command_that_shows_classes_obeys(speeches, write, cli):
    def printed(*arguments):
        return cli(arguments[0], speeches, *arguments[1:], "--curation", path).stdout

    path = write("mine.tsv", TABLE)
    assert "heiß\tHitze" in printed("classes")
    assert "\tHitze\twarm\t" in (frame := printed("frames", "Suppe"))
    assert "\tlau\t" not in frame
    assert "\tHitze\t" in printed("senses", "--word", "heiß")
    assert "Hitze: " in printed("profile", "Suppe")
    assert "Hitze\tA\t" in printed("compare", "--by", "party", "--classes")
    assert "kalt\tHitze" in printed("classes", "--suggest")


def test_a_pair_takes_the_class_that_fits_its_noun():
    loud_colours = wortfeld.Counts.from_rows([("schrill", "Kleid", 9), ("schrill", "Hut", 9)])
    model = wortfeld.cluster([field_counts(), loud_colours])
    curated = model.curated({"schrill": ["Farbe", "Klang"], "rot": "Farbe", "laut": "Klang"})
    phrases = [("schrill", "Kleid"), ("schrill", "Ton"), ("schrill", "Hemd")]
    assert curated.phrases(phrases)["class"] == ["Farbe", "Klang", "Farbe"]
    assert {
        r["noun"]: r["class"] for r in curated.frames("Hut", "Ton") if r["adjective"] == "schrill"
    } == {"Hut": "Farbe", "Ton": "Klang"}


def test_the_models_own_table_changes_nothing(sample_model):
    sample_model.classes().write("all.csv")
    curated = sample_model.curated("all.csv")
    assert curated.classes(overlap=True) == sample_model.classes(overlap=True)
    assert curated.frames("Wein", "Haar") == sample_model.frames("Wein", "Haar")


def test_it_survives_a_grown_corpus(model):
    [loudness] = classes_of(model.classes(), "leise")
    commoner = [("still", noun, 30) for noun in ["Ton", "Schrei", "Ruf", "Klang", "Lied", "Knall"]]
    grown = wortfeld.cluster([field_counts(), wortfeld.Counts.from_rows(commoner)])
    assert loudness not in grown.classes()["class"]
    table = grown.curated({"lau": loudness, "Tee": "Getränk"})
    assert {r["word"] for r in table.classes() if r["class"] == loudness} == {
        "still",
        "laut",
        "leise",
        "schrill",
        "dumpf",
        "lau",
    }
    assert classes_of(table.classes(side="nouns"), "Tee") == ["Getränk"]


def test_a_curated_class_suggests_words_that_are_undecided(model):
    table = model.curated({"heiß": "Hitze", "lau": None}).suggestions(limit=2)
    assert {(row["word"], row["class"]) for row in table} == {("warm", "Hitze"), ("kalt", "Hitze")}
    with pytest.raises(InputError, match="give --curation"):
        model.suggestions()


@pytest.mark.parametrize(
    "content",
    [
        "heiß\tHitze\nlau\t\n",
        "\ufeffWort;Klasse;Notiz\r\nHeißer;Hitze ;sicher\r\nlau;;weg\r\n",
        "word,class\nheiß,Hitze\nheiß,Hitze\nlau,-\n\n",
    ],
)
def test_tables_as_people_save_them(model, write, content):
    expected = model.curated({"heiß": "Hitze", "lau": None}).classes()
    assert model.curated(write("mine.csv", content)).classes() == expected


def test_a_spreadsheets_capitals_and_encoding(speeches, write, cli):
    rows = [("rot", "Tee", 5), ("blau", "Rot", 5), ("grün", "Rot", 5)]
    model = wortfeld.cluster([field_counts(), wortfeld.Counts.from_rows(rows)], min_partners=1)
    assert classes_of(model.curated({"Rot": "Farbe", "blau": "farbe"}).classes(), "rot") == [
        "Farbe"
    ]
    assert classes_of(
        model.curated({"Rot": "Ding", "Tee": "Ding"}).classes(side="nouns"), "Rot"
    ) == ["Ding"]
    own = (
        "--curation",
        write("old.csv", "word,class\nheiß,Wärme\n".encode("cp1252")),
        "--encoding",
        "cp1252",
    )
    for name, *others in (
        ["classes"],
        ["frames", "Suppe"],
        ["profile", "heiß"],
        ["senses", "--word", "heiß"],
    ):
        assert "Wärme" in cli(name, speeches, *others, *own).stdout


def test_edits_are_read_rightly_by_the_next_run_with_the_same_encoding(sample_model, write):
    path = write("mine.tsv", "word\tclass\nheiß\tWärme\n".encode("cp1252"))
    for word in ("kalt", "warm"):
        file = CurationFile(path, FileOptions(encoding="windows-1252"))
        file.save([("adjectives", word, ["Wärme"])], sample_model)
    table = CurationFile(path, FileOptions(encoding="windows-1252")).read()
    assert (table["word"], set(table["class"])) == (["heiß", "kalt", "warm"], {"Wärme"})


def test_a_table_without_a_header_may_begin_with_what_it_discards(model, write):
    table = model.curated(write("mine.csv", "lau,\nrot,\nheiß,Hitze\nwarm,Hitze\n")).classes()
    assert {row["word"] for row in table if row["reason"] == "discarded"} == {"lau", "rot"}


def test_a_name_of_two_poles_takes_over_neither_of_their_classes(model):
    table = model.curated({"lau": "heiß/laut", "schrill": "heiß/laut"}).classes()
    assert frozenset(["lau", "schrill"]) in groups(table)


def test_a_saved_model_keeps_its_curation_under_a_further_one(model, write):
    curated = model.curated(write("mine.tsv", TABLE))
    curated.save("model")
    assert wortfeld.model_of("model").classes() == curated.classes()
    table = wortfeld.model_of("model", curation={"warm": "Milde"}).classes()
    assert [classes_of(table, word) for word in ("heiß", "warm")] == [["Hitze"], ["Milde"]]
