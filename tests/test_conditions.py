"""`--where`, with values as real corpora have them."""

import datetime
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wortfeld
from wortfeld import InputError, Table
from wortfeld.corpus.conditions import Condition, chosen
from wortfeld.corpus.documents import Document, as_table

DAYS = st.dates(datetime.date(2019, 11, 25), datetime.date(2020, 2, 5))
SPELLINGS = st.sampled_from(["{0}-{1:02}-{2:02}", "{0}-{1}-{2}", "{0}/{1:02}/{2}", "{2}.{1}.{0}"])


def kept(values, *conditions):
    table = as_table([Document("file", 0, 0, 1, {"x": value}) for value in values])
    flags = chosen(table, list(map(Condition.parse, conditions)))
    return [value for value, is_kept in zip(values, flags, strict=True) if is_kept]


@pytest.mark.parametrize(
    ("values", "conditions", "expected"),
    [
        ([2019, 2020, 2021], ["x>=1.1.2020"], [2020, 2021]),
        ([2019, 2020, 2021], ["x<=2020-12-31"], [2019, 2020]),
        (["2020-06-30T23:00", "2020-07-01T01:00"], ["x>2020-06-30"], ["2020-07-01T01:00"]),
        (["2020-06-30T09:00", "2020-06-30T13:00"], ["x<2020-06-30T12"], ["2020-06-30T09:00"]),
        (["2020", "2020-06-30", "2021-01-01"], ["x=2020"], ["2020", "2020-06-30"]),
        (["2,5", 3, 10, "1,5"], ["x>2,0"], ["2,5", 3, 10]),
        (["1.1", "1.10", "007", 7], ["x=1.10", "x=007"], ["1.10", "007"]),
        ([1.5, 2], ["x=1.50"], [1.5]),
        ([1990, "NA", 1995, "–"], ["x>1991"], [1995]),
        ([1990, "NA", 1995], ["x!=NA"], [1990, 1995]),
        (["DE", "NA", None], ["x=NA"], ["NA"]),
        ([1990, "ca. 1850", 1995], ["x>1991", "x!=ca. 1850"], [1995]),
        ([1984, "Momo", "Effi"], ["x>=F"], ["Momo"]),
        (["a, b=c", "d"], ["x=a, b=c"], ["a, b=c"]),
        ([unicodedata.normalize("NFD", "Grüne"), "SPD"], ["x!=Grüne"], ["SPD"]),
        ([True, False], ["x=TRUE"], [True]),
        (["True", "FALSE"], ["x!=false"], ["True"]),
        (["2020.0", 2020, 2021], ["x=2020"], ["2020.0", 2020]),
        ([0.00001, 0.5, "2.5E+00"], ["x>0.1"], [0.5, "2.5E+00"]),
        (["06.2020", "11.2019"], ["x>=03.2020"], ["06.2020"]),
        (["30.6.2020 9:15", "2020-06-30T18:00"], ["x>2020-06-30 12:00"], ["2020-06-30T18:00"]),
        (["2020-06-30 10:00:00", "2020-07-01"], ["x<=2020-06-30T10:00"], ["2020-06-30 10:00:00"]),
    ],
)
def test_values_compare_as_what_they_are(values, conditions, expected):
    assert kept(values, *conditions) == expected


@pytest.mark.parametrize(
    ("values", "condition", "message"),
    [
        ([2019, 2020], "x>=2020-06-01", "partly before"),
        ([2019, 2020], "x>=2020 and party=SPD", "several conditions"),
        (["SPD", "FDP"], "x!=SPD,year>2020", "several conditions"),
        ([900, 1100], "x>1,000", "no clear number"),
        ([900, 1100], "x>1.000", "no clear number"),
        (["1.000", 950], "x>900", "thousands separator"),
        (["3. Mai 2020"], "x>2. Januar 2020", "no clear number or date"),
        (["2020-06-30"], "x>2020er", "no clear number or date"),
        (["2020-06-30", "unknown"], "x>2020-01-01", "'unknown' is no date"),
    ],
)
def test_what_could_choose_the_wrong_documents_is_refused(values, condition, message):
    with pytest.raises(InputError, match=message):
        kept(values, condition)


@given(st.lists(st.tuples(DAYS, SPELLINGS)), DAYS, SPELLINGS)
def test_dates_in_any_spelling_are_in_the_order_of_the_calendar(dates, limit, spelling):
    dates = [*dates, (limit, spelling)]
    texts = [own.format(*day.timetuple()) for day, own in dates]
    flags = chosen(Table({"x": texts}), [Condition("x", ">=", texts[-1])])
    assert flags == [day >= limit for day, _ in dates]


def test_a_mark_among_years_is_a_missing_year():
    records = pd.DataFrame({"year": ["2019", "2020", "NA"], "text": ["Ein altes Haus."] * 3})
    assert wortfeld.documents(records, lang="de")["year"] == ["2019", "2020", None]


def test_metadata_names_a_file_whose_umlauts_are_decomposed(write):
    write(unicodedata.normalize("NFD", "texts/Müller.txt"), "Das ist ein altes Haus.")
    table = write("metadata.csv", "file,year\nMüller.txt,1900\n")
    assert wortfeld.documents("texts", metadata=table)["year"] == [1900]


def test_metadata_may_have_whole_paths_and_name_its_rows(write):
    path = write("texts/a.txt", "Das ist ein altes Haus.")
    table = pd.DataFrame({"file": [str(path)], "year": [1900]}).set_index("file")
    assert wortfeld.documents("texts", metadata=table)["year"] == [1900]


def test_repeats_are_those_among_the_chosen_documents():
    records = pd.DataFrame(
        {"party": ["A", "B"], "text": ["Das ist ein sehr gutes Gesetz. " * 3] * 2}
    )
    assert wortfeld.concordance(records, "gut", deduplicate=True, where="party=B").hits == 3
