import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nqueens_batch import InputError, InputFileError
from nqueens_batch.formats.spreadsheet import parse_count, parse_real
from nqueens_batch.run.reader import read_table
from nqueens_batch.run.tables import make_table, solutions_table, write_csv_with_pandas
from nqueens_batch.support.table import records

NO_FLOAT = 29363495934315694
HUGE = 2**64 + 12345
HEADER = "n,solutions,mode,method,workers,seconds,cpu_seconds,solutions_per_second,check,solutions_file"
SUMMARY = f"""{HEADER}
8,92,listed,rows,2,0.000012,0.5,7666666.7,ok,solutions/n08.csv
11,2680,counted,rows,2,1.234,2.25,2171.8,ok,
26,22317699616364044,counted,colours,64,98765.5,6000000.0,225966553263.7,ok,
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="summary"):
        path = tmp_path / f"{name}.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, name)

    return read


def csv_of(*solutions, **base):
    return write_csv_with_pandas(solutions_table(*solutions, **base))


def test_counts_stay_exact_beside_a_missing_value(read):
    rows = [
        {"n": 27, "fundamental": NO_FLOAT},
        {"n": 29, "solutions": HUGE},
        {"n": 30, "solutions": NO_FLOAT},
    ]
    made = make_table("summary", rows)
    for frame in (made, read(write_csv_with_pandas(made))):
        assert [row["solutions"] for row in records(frame)] == [None, HUGE, NO_FLOAT]
        assert frame["solutions"].sum() == HUGE + NO_FLOAT
        assert next(frame.iterrows())[1]["fundamental"] == NO_FLOAT
        assert list(frame.columns) == [*HEADER.split(","), "fundamental", "list_seconds"]


@pytest.mark.parametrize(("count", "dtype"), [(2**53 - 1, "Int64"), (2**53, "object")])
def test_counts_are_int64_while_a_float_could_hold_them(count, dtype):
    assert make_table("summary", [{"n": 4, "solutions": count}, {"n": 5}])["solutions"].dtype == dtype


def test_a_sum_of_numpy_counts_does_not_wrap():
    rows = [{"n": 29, "first_column": column, "solutions": np.int64(2**62 + 1)} for column in range(5)]
    assert make_table("columns", rows)["solutions"].sum() == 5 * (2**62 + 1)


def test_a_table_is_written_as_it_was_read(read):
    assert (
        write_csv_with_pandas(read(SUMMARY)).splitlines()[1:] == SUMMARY.replace("\n", ",\n").encode().splitlines()[1:]
    )


@pytest.mark.parametrize("name", ["summary", "columns", "timings"])
def test_an_empty_table_keeps_its_columns(read, name):
    empty = make_table(name, [])
    pd.testing.assert_frame_equal(read(write_csv_with_pandas(empty), name), empty)


def test_the_solutions_format():
    four = np.array([[1, 3, 0, 2], [2, 0, 3, 1]], np.uint8)
    assert csv_of(four, 0) == b"row0,row1,row2,row3\n1,3,0,2\n2,0,3,1\n"
    assert csv_of(four, 1) == b"row1,row2,row3,row4\n2,4,1,3\n3,1,4,2\n"
    assert csv_of(np.empty((0, 2), np.uint8), 0) == b"row0,row1\n"


GERMAN = SUMMARY.replace(",", ";").replace(".", ",").replace(",csv", ".csv")
SAVED_AGAIN = {
    "semicolons and decimal commas": GERMAN,
    "digit groups": GERMAN.replace("2680", "2.680").replace("98765", "98.765"),
    "quoted digit groups": SUMMARY.replace("2680", '"2,680"'),
    "spaced digit groups": GERMAN.replace("2680", "2\u202f680"),
    "tabs in UTF-16": SUMMARY.replace(",", "\t").encode("utf-16"),
    "BOM and CRLF": "\ufeff" + SUMMARY.replace("\n", "\r\n"),
    "capitals": SUMMARY.upper().replace("SOLUTIONS/N08.CSV", "solutions/n08.csv").replace("_", " "),
    "empty rows and columns": "".join(f",{line},,\n,,,\n\n" for line in SUMMARY.splitlines()),
    "a title": "sep=;\nSolutions\n\n" + GERMAN,
    "a fence and a comment": f"```csv\n{SUMMARY}# checked\n```\n",
    "typed words": SUMMARY.replace("rows", "\uff52ows."),
    "sorted downwards": "\n".join([HEADER, *SUMMARY.splitlines()[:0:-1]]),
    "whole numbers as reals": SUMMARY.replace(",92,", ",92.00,").replace("0.000012", "1.2E-05"),
    "a count guarded as text": SUMMARY.replace("22317699616364044", "'22317699616364044"),
}


@pytest.mark.parametrize("content", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_a_table_saved_by_a_spreadsheet_reads_the_same(read, content):
    pd.testing.assert_frame_equal(read(content), read(SUMMARY))


def test_unknown_columns_are_kept(read):
    assert read("My Note,solutions,n\n007,92,8\n")["My Note"].tolist() == ["007"]


@pytest.mark.parametrize(
    "row",
    [
        "21,3.14666E+11",
        '25,"2,20789343580835E+15"',
        "25,2207893435808350",
        "26,22317699616364000\n27,234907967154122528",
        "27,2.34907967154122528e17",
        "28,2579372415823410000",
        "28,2579372415823412736.0",
    ],
)
def test_a_rounded_count_is_refused(read, row):
    with pytest.raises(InputError, match=r"summary.csv, line 2, column solutions: .* was rounded"):
        read(f"n,solutions\n{row}\n")


def test_a_count_that_went_through_a_float_is_refused(read):
    with pytest.raises(InputError, match="column fundamental"):
        read(f"n,solutions,fundamental\n27,234907967154122528,{int(float(NO_FLOAT))}\n")


def test_a_long_count_may_end_in_zero_beside_one_that_does_not(read):
    text = "n,first_column,solutions\n26,11,1100000000000010\n26,12,1100000000000012\n"
    assert read(text, "columns")["solutions"].sum() == 2200000000000022


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column is named n"),
        (b"PK\x03\x04\x00\xff" * 50, "not a text file"),
        ("n,count\n8,92\n", "no column is named solutions"),
        ("n,solutions,N\n8,92,8\n", "two columns are named n"),
        ("n,solutions\n8,92\n\n8,92\n", "line 4: n = 8 is also on line 2"),
        ("n,solutions\n8,92\nTotal,92\n", "line 3, column n: 'Total' is not a whole number"),
        ("n,solutions\n#REF!,92\n", "line 2, column n: '#REF!' is not"),
        ("n,solutions\n,92\n", "line 2: column n is empty"),
        ("n,solutions\n33,92\n", "n must be from 1 to 32"),
        ("n,solutions\n8,92.5\n", "'92.5' is not a whole number"),
        ("n,solutions\n11,2,680\n", "line 2: 3 cells, but the header names 2"),
        ("n,solutions,seconds\n8,92,-1\n", "'-1' is not a number from 0 up"),
        ("n,solutions,seconds\n8,92,inf\n", "'inf' is not a number"),
        ("n;solutions;seconds\n8;92;1,234\n", "could be 1.234 or 1234"),
        ("n;solutions;seconds\n8;92;0.25\n9;352;0.5\n10;724;1.234.567\n", "line 4, column seconds"),
    ],
)
def test_a_broken_table_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_table_is_named(tmp_path):
    with pytest.raises(InputFileError, match=r"cannot read .*summary\.csv"):
        read_table(tmp_path / "summary.csv", "summary")


@pytest.mark.parametrize(("cell", "resumed"), [("True", True), ("FALSCH", False), ("1", True), ("", False)])
def test_flags(read, cell, resumed):
    text = f"n,mode,method,workers,seconds,resumed\n8,listed,rows,1,0.5,{cell}\n"
    assert read(text, "timings")["resumed"].tolist() == [resumed]


@given(st.integers(0, 10**30), st.sampled_from(["", ",", " ", "'", "\u00a0"]))
def test_digit_groups_never_change_a_count(count, separator):
    assert parse_count(f"{count:,}".replace(",", separator), ".") == count


@given(st.floats(0, 1e30).filter(lambda number: number == 0 or number > 1e-30))
def test_a_decimal_comma_never_changes_a_number(number):
    assert parse_real(repr(number).replace(".", ","), ",") == number
