import dataclasses
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import wortfeld
from toy import FIELDS, field_counts
from wortfeld.cli import wortfeld as group


@pytest.fixture
def table():
    field_counts().table().write("pairs.tsv")
    return "pairs.tsv"


def test_from_a_table_to_an_evaluation(cli, table, write):
    summary = cli("cluster", table, "--method", "bin", "--min-partners", 2, "-o", "model").stderr
    assert (
        "Kept 72 pairs of 12 adjectives and 18 nouns" in summary
        and "no two rows share 3" in summary
    )
    assert cli("classes", "model", "--cut", "topmost").stdout.startswith("word\tclass\t")
    write(
        "gold.csv",
        "Word,Attribute\n" + "".join(f"{w},{field}\n" for field in FIELDS for w in field.split()),
    )
    cli("cluster", table, "-o", "model")
    cli("classes", "model", "-o", "classes.xlsx")
    report = json.loads(cli("evaluate", "classes.xlsx", "gold.csv", "--json").stdout)
    assert [report[key] for key in ("ari", "ri", "items", "coverage")] == [1, 1, 12, 1]
    frame = json.loads(cli("frames", "model", "Tee", "--json").stdout)[0]
    assert {value["adjective"] for value in frame["attributes"][0]["values"]} == {
        "heiß",
        "warm",
        "kalt",
        "lau",
    }


def test_standard_input_and_quiet(cli):
    done = cli("pairs", "-", "--quiet", input="Ein altes Haus.\n")
    assert (done.stdout, done.stderr) == (
        "adjective\tnoun\tcount\tlog_dice\nalt\tHaus\t1\t14\n",
        "",
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pairs missing.txt", "missing.txt: No such file"),
        ("cluster pairs.tsv -o notes.txt", "not a Wortfeld model"),
        ("index notes.txt -o folder", "not just a Wortfeld index"),
        ("pairs pairs.tsv -o pairs.tsv", "is an input"),
        ("pairs folder -o folder/thesis.txt", "part of the input"),
        ("cluster pairs.tsv --min-partners 99 -o model", "lower them"),
        ("cluster pairs.tsv --topics 3 -o model", "the method lda"),
        ("classes pairs.tsv", "not a Wortfeld model"),
        ("pairs pairs.tsv -o nowhere/out.tsv", "folder does not exist"),
        ("report pairs.tsv -o -", "cannot go to standard output"),
        ("classes saved --vectors saved-too", "is a model"),
        ("classes saved -o out --vectors out", "two outputs"),
        ("frames saved --json -o out.xlsx", "name a .json file"),
        ("cluster notes.txt --relation amod -o model", "needs a parse"),
        ("clutser", "cluster"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(cli, table, write, tmp_path, line, message):
    for name in ("notes.txt", "folder/thesis.txt"):
        write(name, "Ein altes Haus.\n")
    for name in ("saved", "saved-too"):
        write(name, (Path(__file__).with_name("saved") / "bin-1.model").read_bytes())
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert message in cli(*line.split(), status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_closed_pipe_ends_quietly():
    line = f"'{sys.executable}' -m wortfeld pairs -q '{wortfeld.sample('pairs')}' | head -1"
    done = subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (
        0,
        "adjective\tnoun\tcount\tlog_dice\n",
        "",
    )


def test_help_lists_every_command_and_each_option_has_a_sentence(cli):
    from wortfeld.cli import wortfeld as group

    listed = re.findall(r"^  (\w+)  +[A-Z]", cli("--help").stdout, re.MULTILINE)
    assert (listed[:3], sorted(listed)) == (["demo", "index", "explore"], sorted(group.commands))
    for command in [*group.commands.values(), *group.commands["experiment"].commands.values()]:
        for option in (own for own in command.params if own.param_type_name == "option"):
            assert re.fullmatch(r"[A-Z]\S* \S+ .+\.(  \[default: .+\])?", option.help), option.name


def test_help_has_examples_and_imports_nothing_heavy(cli):
    commands = {**group.commands, **group.commands["experiment"].commands}
    assert all(
        "Example" in command.help for name, command in commands.items() if name != "experiment"
    )
    code = "import sys, wortfeld.cli; print({'numpy', 'scipy', 'rich'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.strip() == b"set()"
    )
    assert "_WORTFELD_COMPLETE" in cli("completion", "bash").stdout


def test_a_missing_extra_is_named(monkeypatch, table):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(wortfeld.MissingExtraError, match=r'pip install ".\[baseline\]"'):
        wortfeld.baseline(table)


def test_every_export_exists():
    assert all(getattr(wortfeld, name) for name in wortfeld.__all__)
    assert sorted(wortfeld._MODULE_OF) == sorted(wortfeld.__all__)


def test_the_demo(cli, tmp_path):
    cli("demo", "-o", "out")
    shown = cli("demo", "-o", "out").stdout
    assert all(part in shown for part in ("Fingerhut", "The senses of scharf", "Giftzahn"))
    (tmp_path / "out/classes.tsv").write_text("curated")
    assert "edited" in cli("demo", "-o", "out", status=2).stderr
    assert {path.name for path in (tmp_path / "out").glob("*.html")} == {
        "classes.html",
        "scores.html",
    }
    assert (
        sum(wortfeld.sample(name).stat().st_size for name in ("pairs", "contexts", "items")) < 3e6
    )


def test_every_function_spells_out_and_describes_its_keywords():
    functions = [f for name in wortfeld.__all__ if inspect.isfunction(f := getattr(wortfeld, name))]
    for function in functions:
        kinds = {parameter.kind for parameter in inspect.signature(function).parameters.values()}
        assert inspect.Parameter.VAR_KEYWORD not in kinds, function
    offered = inspect.signature(wortfeld.compositionality).parameters
    for field in (*dataclasses.fields(wortfeld.Reading), *dataclasses.fields(wortfeld.Method)):
        assert not field.init or offered[field.name].annotation == field.type
    assert inspect.signature(wortfeld.cluster).parameters["topics"].default == 15
    assert "topics\n    For `lda`: the number of topics" in wortfeld.cluster.__doc__
    with pytest.raises(TypeError, match=r"pairs\(\) has no keyword argument 'langg'.*'lang'"):
        wortfeld.pairs("corpus", langg="de")


@pytest.mark.parametrize(
    "line",
    [
        "lsc pairs.tsv --encoding windows-1252 -o fit",
        "frames model --items phrases.tsv --curation mine.tsv --encoding windows-1252",
        "report model --curation mine.tsv --encoding windows-1252 -o page.html",
        "report paper --cut jaccard --resolution 2 -o page.html",
    ],
)
def test_an_option_that_one_step_uses_is_not_refused_by_another(cli, write, line):
    counts = field_counts()
    counts.write("pairs.tsv", ("adjective", "noun", "count"))
    write("pairs.tsv", Path("pairs.tsv").read_text("utf-8").encode("cp1252"))
    write("phrases.tsv", "adjective\tnoun\nheiß\tTee\n".encode("cp1252"))
    write("mine.tsv", "word\tclass\nheiß\tWärme\n".encode("cp1252"))
    wortfeld.cluster(counts).save("model")
    wortfeld.cluster(counts, "bin").save("paper")
    printed = cli(*line.split()).stdout
    assert Path(line.split()[-1]).exists() if " -o " in line else "Wärme" in printed


@pytest.mark.parametrize("command", ["frames", "frames --items phrases.tsv", "classes --describe"])
def test_a_corpus_may_be_in_another_encoding_and_hold_its_results(command, cli, write):
    write("phrases.tsv", "adjective\tnoun\nsüß\tGetränk\n".encode("cp1252"))
    write("texts/a.txt", ("Das ist ein süßes Getränk. " * 20).encode("cp1252"))
    line = *command.split(), "texts", "--encoding", "windows-1252", "-o", "texts/result.tsv"
    cli(*line)
    first = Path("texts/result.tsv").read_bytes()
    cli(*line)
    assert Path("texts/result.tsv").read_bytes() == first
