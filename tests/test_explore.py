"""The served explorer: its guards, its curation file, and the tutorial's walk in a browser."""

import http.client
import json
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import wortfeld
from wortfeld import InputError, Reading
from wortfeld.explorer.server import serving


@pytest.fixture
def address(speeches):
    with serving(speeches, "mine.tsv", 0, Reading()) as address:
        yield address


def ask(address, path="/", details=None, query=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc)
    target = f"{path}?{parts.query if query is None else query}"
    body = None if details is None else json.dumps(details)
    connection.request("GET" if body is None else "POST", target, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def assign(address, *changes, **options):
    return ask(address, "/api/assign", {"changes": changes}, **options)


@pytest.fixture
def page(browser, address):
    page, faults = browser.new_context().new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(address)
    yield page
    page.context.close()
    assert faults == []


def find(page, text):
    page.get_by_role("combobox", name="Search").fill(text)
    page.keyboard.press("Enter")


def test_only_the_printed_address_is_answered(address):
    change = "adjectives", "lau", ["Mild"]
    assert urlsplit(address).hostname == "127.0.0.1"
    for stranger in (
        {"query": ""},
        {"query": "token=%C3%A4"},
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        assert ask(address, **stranger)[0] == assign(address, change, **stranger)[0] == 403
    assert not Path("mine.tsv").exists()
    assert ask(address)[0] == assign(address, change)[0] == 200
    for path in ("/mine.tsv", "/../mine.tsv", "/assets/dom.js"):
        assert ask(address, path)[0] == 404
    assert ask(address, "/api/first_page", {})[0] == 404
    assert ask(address, "/api/entry", {"other": 1})[0] == 400


def test_edits_are_saved_at_once_and_lose_nothing(address, write):
    file = write(
        "mine.tsv",
        "word\tclass\tnote\nheiß\tHitze\tsicher\nsengend\tHitze\tselten\nlau\tMild\tfraglich\n",
    )
    assert "Hitze" in json.loads(ask(address, "/api/classes", {})[1])["adjectives"]["names"]
    assign(address, ("adjectives", "lau", ["=Wärme", "Hitze"]), ("nouns", "Tee", []))
    assert file.read_text("utf-8").splitlines()[1:] == [
        "heiß\tHitze\tsicher",
        "sengend\tHitze\tselten",
        "lau\t'=Wärme\tfraglich",
        "lau\tHitze\t",
        "Tee\t\t",
    ]
    assign(address, ("adjectives", "lau", None), ("nouns", "Tee", None))
    assert [line.split("\t")[::2] for line in file.read_text("utf-8").splitlines()[3:]] == [
        ["lau", "fraglich"]
    ]


def test_discarding_and_undoing_keeps_the_notes_and_the_semicolons(speeches, write):
    table = "\ufeffword;class;note\r\nlau;Mild;eins\r\nlau;Leise;zwei\r\nrot;Farbe;\r\n"
    with serving(speeches, write("mine.csv", table), 0, Reading()) as address:
        assign(address, ("adjectives", "lau", []))
        assign(address, ("adjectives", "lau", ["Mild", "Leise"]))
    assert Path("mine.csv").read_bytes().decode() == table


@pytest.mark.parametrize("names", [[], ["2"]])
def test_the_last_word_of_a_curation_is_no_total(names, write):
    nouns, adjectives = ["Haus", "Dach", "Zahl", "Welt"], ["alt", "neu", "gesamt", "total"]
    tokens = [[(a, a, "ADJA"), (n, n, "NN")] for a in adjectives for n in nouns] * 5
    corpus = wortfeld.index(tokens, "index", lang="de")
    with serving(corpus.path, "mine.tsv", 0, Reading()) as address:
        for word, own in ("alt", ["Alter"]), ("gesamt", names), ("total", names):
            assert assign(address, ("adjectives", word, own))[0] == 200
    assert wortfeld.model_of(corpus, curation="mine.tsv").partition().classes_of("total") == names


def test_a_table_in_another_layout_is_kept_as_it_was(address, write):
    write("mine.tsv", original := "Wort;Klasse;\r\nheiß;Hitze;eine Spalte ohne Namen\r\n")
    for word in ("lau", "warm"):
        assign(address, ("adjectives", word, ["Hitze"]))
    assert [file.read_bytes().decode() for file in Path().glob("mine-*")] == [original]
    assert Path("mine.tsv").read_text("utf-8").count("Hitze") == 3


def test_a_file_that_is_no_curation_is_never_overwritten(speeches, write):
    for name in ("notes.txt", "mine.xlsx"):
        file = write(name, "Nur eine Notiz")
        with pytest.raises(InputError), serving(speeches, file, 0, Reading()):
            pass
        assert file.read_text() == "Nur eine Notiz"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_the_command_prints_its_address_and_stops_at_ctrl_c(speeches):
    line = [sys.executable, "-m", "wortfeld", "explore", speeches, "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert (
                assign(server.stdout.readline().strip(), ("adjectives", "lau", ["Mild"]))[0] == 200
            )
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    assert Path("speeches-curation.tsv").read_text() == "word\tclass\nlau\tMild\n"


def test_the_walk_from_a_comparison_to_a_corrected_frame(page):
    find(page, "Fahne")
    page.get_by_role("link", name="Compare by party").click()
    finding = page.get_by_role("article", name="A", exact=True).locator(".more tr").first
    expect(finding).to_contain_text("rot")
    count = finding.locator(".count")
    count.click()
    expect(page.locator(".lines summary mark")).to_have_text(
        ["rote Fahne"] * int(count.inner_text())
    )
    page.keyboard.press("Escape")

    page.get_by_label("Word", exact=True).fill("")
    page.keyboard.press("Enter")
    expect(page.locator("h2")).to_have_text("Adjectives by party")
    page.get_by_label("Group by").select_option("year")
    expect(page.get_by_role("article", name="2020").locator(".more")).to_contain_text("schrill")
    expect(page.locator(".course circle")).to_have_count(3)

    find(page, "rot")
    expect(page.locator("h2")).to_have_text("rot")
    page.get_by_role("button", name="Move to").click()
    page.keyboard.type("Gesinnung")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Class Gesinnung")
    assert Path("mine.tsv").read_text("utf-8") == "word\tclass\nrot\tGesinnung\n"
    find(page, "Fahne")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export frame").click()
    assert "Fahne,Gesinnung,rot," in Path(download.value.path()).read_text("utf-8")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("main")).not_to_contain_text("Gesinnung")


def test_chosen_documents_narrow_every_count(page):
    find(page, "schrill")
    total = page.locator("main .count").first
    before = total.inner_text()
    page.get_by_role("button", name="Choose documents").click()
    page.keyboard.type("B")
    page.keyboard.press("Enter")
    expect(total).not_to_have_text(before)
    total.click()
    expect(page.locator(".lines summary small")).to_contain_text(["B, "] * int(total.inner_text()))


def test_a_class_takes_a_suggestion(page, write):
    write("mine.tsv", "word\tclass\nheiß\tHitze\n")
    page.reload()
    find(page, "heiß")
    page.get_by_role("link", name="Hitze").first.click()
    page.get_by_role("button", name="add warm").click()
    expect(page.locator("main")).to_contain_text("2 adjectives")


def test_corpus_text_and_fields_stay_text(page):
    find(page, "Apfel*")
    page.locator(".lines summary").click()
    expect(page.locator(".lines .example")).to_contain_text("</script><img src=x>")
    page.keyboard.press("Escape")
    find(page, "<img>")
    expect(page.get_by_role("alert")).to_contain_text("<img> is not in the corpus")
    assert page.locator("img").count() == 0
