"""The pages, in a real browser."""

import pytest
from playwright.sync_api import expect

import wortfeld
from toy import RATINGS, field_counts, groups
from wortfeld.io import schemas
from wortfeld.io.tables.parsing import as_table

HOSTILE = "</script><img src=x>"


@pytest.fixture
def show(browser, tmp_path):
    page, faults = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))

    def show(result, **options):
        wortfeld.write_report(result, "page.html", **options)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    page.context.close()
    assert faults == []


def enter(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def find(page, word):
    page.keyboard.press("/")
    enter(page, word)
    expect(page.locator("h2")).to_contain_text(word)


def act(page, action, answer):
    page.get_by_role("button", name=action).press("Enter")
    enter(page, answer)


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").press("Enter")
    download.value.save_as("exported.tsv")
    return as_table("exported.tsv", schemas.CLASSES)


def test_curation_by_keyboard_survives_a_reload_and_is_exported(show):
    model = wortfeld.cluster(field_counts())
    page = show(model)
    assert groups(exported(page)) == groups(model.classes())
    find(page, "lau")
    act(page, "Move to", "leise")
    find(page, "gelb")
    act(page, "Split off", "=Gelb")
    expect(page.locator("h2")).to_have_text("=Gelb")
    act(page, "Merge into", "heiß")
    expect(page.locator("h2")).not_to_have_text("=Gelb")
    act(page, "Rename", "Wärme")
    page.reload()
    expect(page.locator("h2")).to_have_text("Wärme")
    table = exported(page)
    assert {row["word"] for row in table if row["class"] == "Wärme"} == {
        "heiß",
        "warm",
        "kalt",
        "gelb",
    }
    assert frozenset(["laut", "leise", "schrill", "dumpf", "lau"]) in groups(table)
    for _ in range(4):
        page.keyboard.press("Control+z")
    assert wortfeld.evaluate(exported(page), model.classes())["ari"] == 1


def test_a_name_in_another_case_is_taken(show):
    page = show(wortfeld.cluster(field_counts()))
    for word, name in ("gelb", "Farbe"), ("lau", "farbe"):
        find(page, word)
        act(page, "Split off", name)
    refusal = page.get_by_role("textbox", name="Name").evaluate("box => box.validationMessage")
    assert refusal == "Another class has this name."


def test_frames_examples_hierarchy_and_heat_map(show, corpus):
    page = show(wortfeld.cluster(corpus))
    find(page, "Suppe")
    expect(page.locator("table.rows")).to_contain_text("heiß")
    expect(page.locator("mark").first).to_contain_text("Suppe")
    page.get_by_role("link", name="Browse the hierarchy").click()
    page.locator("summary").first.press("Enter")
    expect(page.locator(".tree details details").first).to_be_visible()
    page.get_by_role("link", name="Heat map").click()
    page.locator(".heatmap button").first.press("ArrowDown")
    expect(page.locator("main")).to_contain_text("No typical pairs")


def test_an_example_with_brackets_of_its_own_is_shown_unmarked(show, corpus):
    model, sentence = wortfeld.cluster(corpus), "Er [sic] aß die [heiße Suppe] nicht. (a.txt)"
    model.nouns.examples["Suppe"] = [sentence]
    find(page := show(model), "Suppe")
    expect(shown := page.locator(".example", has_text="[sic]")).to_have_text(sentence)
    assert shown.locator("mark").count() == 0


def test_words_stay_text(show):
    page = show(
        wortfeld.cluster(
            [field_counts(), wortfeld.Counts.from_rows([(HOSTILE, "Tee", 5)])], min_partners=1
        )
    )
    find(page, HOSTILE)
    assert page.locator("img").count() == 0


def test_scores_are_sorted_plotted_and_explained(show, corpus):
    wortfeld.compositionality(corpus, ["Apfelbaum", "Löwenzahn", HOSTILE]).write("scores.csv")
    page = show("scores.csv", gold=RATINGS)
    names = page.locator("tbody td:first-child")
    expect(names).to_have_text(["Apfelbaum", "Löwenzahn", HOSTILE])
    expect(page.locator("aside")).to_contain_text("Garten")
    page.get_by_role("button", name="Whole").press("Enter")
    expect(names).to_have_text(["Löwenzahn", "Apfelbaum", HOSTILE])
    page.get_by_label("Plot").select_option("head score against head rating")
    expect(page.locator("circle")).to_have_count(2)
    page.locator("tbody tr").first.press("ArrowDown")
    expect(page.locator("h2")).to_have_text("Apfelbaum")


def test_a_heads_family_runs_from_literal_to_opaque(show, corpus):
    items = [("Löwenzahn", "Löwe", "Baum"), ("Apfelbaum", "Apfel", "Baum")]
    page = show(wortfeld.compositionality(corpus, items))
    expect(page.locator(".family td:first-child")).to_have_text(["Apfelbaum", "Löwenzahn"])


def test_a_word_without_a_class_has_its_reason_and_can_be_given_one(show):
    rare = wortfeld.Counts.from_rows([("seelenfromm", "Tee", 2)])
    page = show(wortfeld.cluster([field_counts(), rare], min_partners=1))
    find(page, "seelenfromm")
    expect(page.locator("main")).to_contain_text("no class · too little evidence")
    act(page, "Move to", "leise")
    assert any({"seelenfromm", "leise"} <= words for words in groups(exported(page)))


@pytest.mark.parametrize(
    "content",
    [
        b"word\tclass\nlau\t'=Mild\nlau\tLeise\nrot\t\nneu\tLeise\n",
        b'\xef\xbb\xbfWort;note;Klasse\r\nlau;"a;""b";=Mild\r\nlau;;Leise\r\nrot;;\r\nneu;;Leise',
        "lau\t=Mild\r\nlau\tLeise\r\nrot\t-\r\nneu\tLeise\r\n".encode("utf-16"),
    ],
)
def test_a_colleagues_table_is_imported_and_exported_as_the_package_reads_it(show, write, content):
    model = wortfeld.cluster(field_counts())
    page = show(model)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import").click()
    chooser.value.set_files(write("theirs.csv", content))
    expect(page.get_by_role("status")).to_contain_text("Imported 3 changes")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    download.value.save_as("exported.tsv")
    found, expected = (model.curated(name).classes() for name in ("exported.tsv", "theirs.csv"))
    assert groups(found) == groups(expected) > {frozenset(["lau", "neu"])}
    assert [row["reason"] for row in found if row["word"] == "rot"] == ["discarded"]


def test_a_report_of_a_corpus_shows_the_curation(show, speeches):
    page = show(speeches, curation={"heiß": "Hitze", "warm": "Hitze"})
    find(page, "Suppe")
    expect(page.locator("table.frame")).to_contain_text("Hitze")
