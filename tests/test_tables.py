import gzip
import json

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import wortfeld
from toy import field_counts, pairs_of, random_matrix
from wortfeld import InputError, Table, _core
from wortfeld.io import schemas
from wortfeld.io.tables import writing
from wortfeld.io.tables.parsing import as_table
from wortfeld.latent.model import read_weights
from wortfeld.numeric.sparse import canonical, lmi

CLEAN = {"alt Haus": 1200, "grün Gras": 3}


@pytest.mark.parametrize(
    "content",
    [
        "adjective\tnoun\tcount\nalt\tHaus\t1200\ngrün\tGras\t3\n",
        "alt\tHaus\t1200\ngrün\tGras\t3",
        '"adjective" "noun" "count"\n"1" "alt" "Haus" 1200\n"2" "grün" "Gras" 3\n',
        "alt Haus   1200\ngrün Gras 3\n",
        'FREQ,"Noun",Adjective\r\n"1,200",Haus,alt\r\n3,Gras,grün\r\n',
        "\ufeffMeine Paare;;\r;;\rAdjektiv;Nomen;Anzahl\ralt ; Haus;1.200\r;;\rgru\u0308n;Gras;3\r",
        "sep=;\n;adjective;noun;count;\n0;alt;Haus;1 200;\n1;grün;Gras;3,0;\n",
        "adjective\tnoun\tcount\nalt\tHaus\t1e3\nadjective\tnoun\tcount\nalt\tHaus\t200\ngrün\tGras\t3\nneu\tTür\t0\n",
    ],
)
def test_pair_tables_as_people_save_them(write, content):
    assert pairs_of(write("table", content)) == CLEAN


def test_other_headers_are_mapped(write):
    path = write("table", "Belege,W1,W2\n1200,alt,Haus\n3,grün,Gras\n")
    assert pairs_of(path, columns={"adjective": "W1", "noun": "w2", "count": "Belege"}) == CLEAN


def test_quotation_marks_swallow_no_lines(write):
    assert pairs_of(write("table", '"\tWort\t1\nalt\tHaus\t2\n"\tSatz\t3\n')) == {
        '" Satz': 3,
        '" Wort': 1,
        "alt Haus": 2,
    }


def test_words_are_never_missing_values_or_numbers(write):
    words = ["#", "007", "1e3", "NA", "NaN", "null"]
    assert (
        wortfeld.pairs(write("table", "".join(f"{word}\tWort\t1\n" for word in words))).rows
        == words
    )


@pytest.mark.parametrize(
    "content", ["Thee -> Tee\n", "Thee\t→\tTee\n", "normalisiert;original\nTee;Thee\n"]
)
def test_spellings_as_people_write_them(write, content):
    table = as_table(write("table", content), schemas.SPELLINGS)
    assert (table["old"], table["new"]) == (["Thee"], ["Tee"])


def test_schmids_format_with_spaces(write):
    counts = read_weights(write("table", "2\n2.5 essen Brot\n"), wortfeld.Reading())
    assert (counts.rows, counts.columns, counts.matrix.sum()) == (["essen"], ["Brot"], 2.5)


def test_a_german_spreadsheet_of_ratings(write):
    path = write(
        "table",
        "Bewertungen;;\r;;\rKompositum;Kopf;head rating\r"
        "Ahornblatt;Blatt;5,64\r;;\rLöwenzahn;Zahn;–\r",
    )
    assert as_table(path, schemas.ITEMS)["head_rating"] == [5.64, None]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("alt\tHaus\t1\nneu\tTür\tviel", "line 3.*'viel' is not a number"),
        ("alt\tHaus\t-1", "line 2.*not negative"),
        ("alt\tHaus\t1\n\tTür\t1", "line 3.*adjective is missing"),
        ("alt\tHaus\t1\t2", "line 2.*4 cells"),
        ("alt\tHaus\t1.200", "line 2.*decimals or a thousands separator"),
        ("alt\tHaus\t1.5\nneu\tTür\t2,5", "line 3.*another decimal mark"),
    ],
)
def test_bad_rows_are_named(write, rows, message):
    with pytest.raises(InputError, match=message):
        wortfeld.pairs(write("table", f"adjective\tnoun\tcount\n{rows}\n"))


def test_counts_beyond_32_bits(write):
    counts = wortfeld.pairs(write("table", "alt\tHaus\t3000000000\n" * 2 + "neu\tTür\t1\n"))
    assert (
        counts.table()["count"] == [6_000_000_000, 1] and np.isfinite(lmi(counts.matrix).data).all()
    )


@pytest.mark.parametrize("suffix", ["tsv", "tsv.gz", "csv", "csv.xz", "xlsx"])
def test_what_is_written_is_read_back(suffix):
    table = Table(
        {
            "word": ["=Summe", "-los", '"a"', "007", "a,b;c"],
            "class": list("aabbc"),
            "weight": [0.5, 1.234, None, 2.0, 3e-9],
        }
    )
    table.write(f"out.{suffix}")
    assert as_table(f"out.{suffix}", schemas.CLASSES) == table


def test_no_word_becomes_a_formula(tmp_path):
    for suffix in ("csv", "xlsx"):
        Table({"word": ["=Summe", "-los"]}).write(f"out.{suffix}")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split() == ["word", "'=Summe", "'-los"]
    assert [
        (cell.value, cell.data_type) for cell in openpyxl.load_workbook("out.xlsx").active["A"][1:]
    ] == [("=Summe", "s"), ("-los", "s")]


def test_thinning_repeats_until_all_words_have_enough_partners():
    chain = [
        ("a", "x", 9),
        ("a", "y", 9),
        ("b", "x", 9),
        ("b", "y", 9),
        ("c", "y", 9),
        ("c", "z", 9),
        ("d", "z", 9),
        ("c", "x", 1),
    ]
    thinned = wortfeld.Counts.from_rows(chain).thinned(min_count=2, min_partners=2)
    assert thinned.statistics() == {"pairs": 4, "adjectives": 2, "nouns": 2, "density": 1.0}


def test_data_frames_go_in_and_out():
    table = field_counts().table()
    assert (
        wortfeld.pairs(table.to_pandas()).table()
        == wortfeld.pairs(table.to_polars()).table()
        == table
    )
    assert "&lt;b&gt;" in Table({"word": ["<b>"]})._repr_html_()


PIECES = [
    "adjective",
    "noun",
    "count",
    "alt",
    "1",
    "1.000",
    ",5",
    "e9",
    "٣",
    "²",
    "NN",
    *'\t\t\n\n;,| "#<',
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=10, max_size=10)
)
def test_any_file_is_read_or_refused(tmp_path_factory, contents):
    path = tmp_path_factory.mktemp("fuzz") / "table"
    for content in contents:
        path.write_text(content, encoding="utf-8")
        for read in (
            wortfeld.pairs,
            lambda p: as_table(p, schemas.ITEMS),
            lambda p: as_table(p, schemas.CLASSES),
        ):
            try:
                read(path)
            except InputError as error:
                assert "table, line" in str(error)


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
@pytest.mark.parametrize("count", [0.5, 1.25, 1.234, 999.999])
def test_a_fractional_count_does_not_become_a_thousand(suffix, count):
    wortfeld.Counts.from_rows([("alt", "Haus", count), ("neu", "Tür", 5)]).write(f"out.{suffix}")
    assert pairs_of(f"out.{suffix}") == {"alt Haus": count, "neu Tür": 5}


@pytest.mark.parametrize("suffix", ["tsv", "csv", "json"])
def test_counts_are_written_in_batches_as_their_table_is(suffix, monkeypatch, tmp_path):
    field_counts().table().write(f"whole.{suffix}")
    monkeypatch.setattr(writing, "_BATCH_ROWS", 7)
    field_counts().write(f"parts.{suffix}")
    assert (tmp_path / f"parts.{suffix}").read_bytes() == (
        tmp_path / f"whole.{suffix}"
    ).read_bytes()


def test_json_has_an_object_for_each_row(tmp_path):
    for table in (field_counts().table(), Table({"word": []})):
        table.write("out.json")
        assert json.loads((tmp_path / "out.json").read_bytes()) == list(table)


def test_a_cell_too_long_for_a_workbook_is_not_cut(tmp_path):
    with pytest.raises(InputError, match="row 2 has a longer one"):
        Table({"words": ["x" * 40_000]}).write("out.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_missing_values_of_pandas():
    frame = Table({"expression": ["Haustür", "Eisbär"], "rating": [4, None]}).to_pandas()
    for given_frame in (frame, frame.convert_dtypes()):
        assert as_table(given_frame, schemas.ITEMS)["rating"] == [4, None]


@pytest.mark.parametrize("delimiter", [";", ",", "\t"])
def test_a_cell_with_line_breaks(write, delimiter):
    text = 'compound|note|rating\nEisbär|"klar; ""ganz"",\n\nsagt A"|5\nHaustür|"\nso"|6\n'
    table = as_table(write("table", text.replace("|", delimiter)), schemas.ITEMS)
    assert table.columns == {
        "note": ['klar; "ganz",  sagt A', "so"],
        "expression": ["Eisbär", "Haustür"],
        "rating": [5, 6],
    }


@pytest.mark.parametrize("rest", ["Haustür;6\n", "Haustür;6\n" * 200, 'Haustür;6\n"Tee";3\n'])
def test_a_quotation_mark_that_is_never_closed(write, rest):
    with pytest.raises(InputError, match=r"line 2: .*quotation mark"):
        as_table(write("table", 'compound;rating\n"Eisbär;5\n' + rest), schemas.ITEMS)


def test_weights_with_three_digits_after_a_point(write):
    def weights(*cells):
        rows = "".join(f"w{n};f;{cell}\n" for n, cell in enumerate(cells))
        path = write("table", "target;feature;count\n" + rows)
        return read_weights(path, wortfeld.Reading()).table()["count"]

    assert weights("1.200", "30") == [1200, 30]
    assert weights("1.200", "3.125") == [1.2, 3.125]
    with pytest.raises(InputError, match="decimals or a thousands separator"):
        weights("1.125", "30")


def test_a_lone_apostrophe_is_no_number(write):
    with pytest.raises(InputError, match=r"line 2.*is not a number"):
        as_table(write("table", "word,class,weight\nlaut,b,'\n"), schemas.CLASSES)


def test_compressed_json(tmp_path):
    field_counts().write("out.json.gz")
    assert json.loads(gzip.decompress((tmp_path / "out.json.gz").read_bytes())) == list(
        field_counts().table()
    )


@pytest.mark.parametrize("scale", [1, 1000, 0.37])
def test_counts_are_written_as_their_table_is(scale, monkeypatch, tmp_path):
    monkeypatch.setattr(writing, "_BATCH_ROWS", 3)
    words = ["süß", "=1", '"a', "a\tb", "none", "x", "last"]
    matrix = random_matrix(7, 7, 0.5, 0).multiply([[1], [0], [1], [1], [0], [1], [0]]) * scale
    counts = wortfeld.Counts(canonical(matrix), words, words)
    counts.write("direct.tsv")
    counts.table().write("table.tsv")
    assert (tmp_path / "direct.tsv").read_bytes() == (tmp_path / "table.tsv").read_bytes()
    assert list(counts.table()["adjective"]) == [words[at] for at in counts.matrix.tocoo().row]


DECIMALS = st.builds(
    lambda n, places: n / 10**places, st.integers(-(10**9), 10**9), st.integers(0, 12)
)
TEXTS = st.text("aÄ1 \t\n\x85\u2028\"'=-@.", max_size=4)


@given(st.lists(st.none() | st.booleans() | st.integers() | st.floats() | DECIMALS | TEXTS))
@example([1.234, -1.234, 0.1234567, 0.12345678, 1234.567, 0.0001, 0.00001, 1e6, -0.0, 2**70])
def test_the_core_writes_each_cell_as_python_would(values):
    for as_cell in writing._tsv_cell, writing._csv_cell:
        assert _core.Cells(values, as_cell).texts() == list(map(as_cell, values))
