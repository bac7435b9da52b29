"""A file as people save it gives the clean file's values, or a message that names the cause."""

from decimal import Decimal

import numpy as np
import pyarrow
import pytest
from pyarrow import parquet

from metriccheck import UsageError
from metriccheck.tables import Request, delimited, read_case, read_table

CLEAN = "id,y,y_pred\na,1800.5,1495.25\nb,-15,0.1\nc,2,3e-05\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
Y, P = [1800.5, -15, 2], [1495.25, 0.1, 3e-5]


@pytest.fixture(params=["by line", "in bulk"])
def read(request, tmp_path, monkeypatch):
    """Every file goes both ways that a file can, whatever its length."""
    if request.param == "in bulk":
        monkeypatch.setattr(delimited, "BULK_SIZE", 0)

    def run(content, truth="y", pred="y_pred", **more):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, Request(truth, pred, **more))

    return run


SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeffy,y_pred\n1800.5,1495.25\n-15,0.1\n2,3e-05",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1800", "1.800"),
    "thousands spaces": GERMAN.replace("1800", "1\u202f800"),
    "thousands commas": CLEAN.replace("1800.5", '"1,800.5"'),
    "minus sign": CLEAN.replace("-15", "−15"),
    "header spelling": CLEAN.replace("y,y_pred", " Y , Y Pred "),
    "spaces": CLEAN.replace(",", ", "),
    "blank rows": CLEAN.replace("\nb", "\n\n  \n,,\nb") + "\n\n,,\n",
    "title": "Results, spring 2024\nrows,3\n\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "line break in a cell": CLEAN.replace("b,", '"b\n7,8,9",'),
}


@pytest.mark.parametrize("name", SAME)
def test_a_saved_file_gives_the_clean_values(read, name):
    case = read(SAME[name]).case
    assert (case.truth.tolist(), case.prediction.tolist()) == (Y, P)


REFUSED = [
    (CLEAN.replace("-15", ""), "line 3, column 'y': the value is missing"),
    (CLEAN.replace("3e-05", "NaN"), "line 4, column 'y_pred': the value is missing"),
    (CLEAN.replace("3e-05", "1e999"), "line 4, column 'y_pred': inf is no finite"),
    ("Title\n\n" + CLEAN.replace("\nb,-15", "\n\nb,abc"), "line 6, column 'y': 'abc' is not a number"),
    (CLEAN.replace("-15", "1_5"), "line 3, column 'y'"),
    (CLEAN.replace("0.1", "0,1"), "line 3 has 4 cell"),
    ("y,y_pred\n1,5,2,5\n3,5,4,5\n", "line 2 has 4 cell"),
    ("y,y_pred,note\n1,2,\n3,5,4,\n", "line 3 has 4 cell"),
    (CLEAN.replace(",0.1", ""), "line 3 has 2 cell"),
    (CLEAN.replace("b,", '"b,'), "line 3 cannot be split"),
    (CLEAN + "Total,1787.5,1495.35\n", "line 5 is called 'Total'"),
    ("y;y_pred\n1.234;950\n2.500;2\n", "line 2, column 'y': the mark in '1.234'.*--decimal"),
    ('y,y_pred\n"1,234",950\n', "line 2.*--decimal"),
    ("y;y_pred\n1,5;2,5\n3.25;4\n", "line 3.*another decimal mark"),
    ("y,y_pred\n$12,$13\n$14,$15\n", r"line 2, column 'y': '\$12' is not a number"),
    ("y,y_pred\ncat,dog\ncat,n/a\n", "line 3, column 'y_pred': the value is missing"),
    ("y,y,y_pred\n1,2,3\n", "both called 'y'"),
    ("y,y_prod\n1,2\n", "no column 'y_pred'.*Did you mean --pred 'y_prod'"),
    ("1,2\n3,4\n", "holds numbers, not column names"),
    ("y y_pred\n1 2\n", "has one column"),
    ("y,y_pred\n", "no rows"),
    ("", "empty"),
    (CLEAN.replace("b,", "é,").encode("cp1252"), "line 3 is not utf-8.*--encoding"),
    (CLEAN.encode("utf-16"), "--encoding"),
    (b"PAR1\0damaged", "Parquet file is damaged"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_doubtful_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content)


def test_options_settle_what_is_doubtful(read):
    assert read("y;y_pred\n1.234;950\n", decimal=",").case.truth.tolist() == [1234]
    assert read("y;y_pred\n1.234;950\n", decimal=".").case.truth.tolist() == [1.234]
    assert read(CLEAN.encode("utf-16"), encoding="utf-16").case.truth.tolist() == Y
    assert read("y,y_pred\n1,2\n3+,NA\n", labels=True).case.prediction.tolist() == ["2", "NA"]


def test_what_is_assumed_is_said(read):
    assert "read as a decimal" in read("y\ty_pred\n1.234\t950\n").sheet.notes[0]
    assert "line 4" in read(SAME["title"]).sheet.notes[0]
    assert not read("y,y_pred\n1.234,950\n").sheet.notes


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("id,Prediction,Actual\n1,2,3\n", ["Actual", "Prediction"]),
        (",price,guess\n0,2,3\n", ["price", "guess"]),
        ("y_pred,price\n2,3\n", ["price", "y_pred"]),
    ],
)
def test_obvious_columns_need_no_names(read, text, names):
    table = read(text, None, None)
    assert table.names("truth") + table.names("pred") == names


def test_other_columns_must_be_chosen(read):
    with pytest.raises(UsageError, match="Choose with --truth and --pred"):
        read("a,b,c\n1,2,3\n", None, None)


def test_floats_are_correctly_rounded(read):
    values = np.random.default_rng(0).lognormal(0, 5, 600).tolist()
    # Just either side of the midpoint between 1 and the next float.
    midpoint = "1.00000000000000011102230246251565404236316680908203125"
    text = "y,y_pred\n" + "".join(f"{value!r},{value:.17e}\n" for value in values) + f"{midpoint},{midpoint}1\n"
    case = read(text).case
    assert (case.truth.tolist(), case.prediction.tolist()) == ([*values, 1], [*values, 1 + 2**-52])


@pytest.mark.parametrize("other", [1, 0.5, 10**30 + 1])
def test_large_integers_stay_exact(read, other):
    assert read(f"y,y_pred\n1,1\n{2**53 + 1},1\n{other},1\n").case.truth.tolist() == [1, 2**53 + 1, other]


@pytest.mark.parametrize(("odd", "message"), [("1.234;2", "line 302.*--decimal"), ("\n5;", "line 303.*missing")])
def test_a_late_oddity_is_seen(read, odd, message):
    with pytest.raises(UsageError, match=message):
        read("y;y_pred\n" + "1;2\n" * 300 + odd + "\n3;4\n")


@pytest.mark.parametrize("row", ["1.5,2", "1,5;2", "1\t2", '"1.250",2'])
def test_a_long_plain_file_is_read_in_bulk(read, row):
    separator = row[-2]
    table = read(f"Title\r\ny{separator}y_pred\r\n" + f"{row}\r\n" * 30_000)
    assert table.sheet.places == range(3, 30_003)
    assert set(table.case.truth) == {float(row[:-2].strip('"').replace(",", "."))}


def test_rows_keep_their_lines_past_blank_ones(read):
    assert list(read("y,y_pred\n\n1,2\r\n\r\n3,4\n\n\n5,6\n").sheet.places) == [3, 5, 8]


def test_labels_that_are_the_same_text_are_one_label(read):
    case = read("y,y_pred\ncaf\u00e9, cafe\u0301\n4K,HD\nHD,SD\n").case
    assert (case.truth == case.prediction).tolist() == [True, False, False]


def test_a_negative_weight_is_named(read):
    with pytest.raises(UsageError, match="line 3, column 'w'"):
        read("y,y_pred,w\n1,2,1\n3,4,-1\n", weight="w")


def test_parquet_keeps_its_types(tmp_path):
    path = tmp_path / "table.parquet"
    columns = {
        "big": [2**53 + 1, 2],
        "single": np.float32([0.1, 2]),
        "money": [Decimal("1.250"), Decimal("0.100")],
        "class": pyarrow.array(["cat", "dog"]).dictionary_encode(),
        "flag": [True, False],
        "gap": [1.0, None],
        "nan": [np.nan, 1.0],
    }
    parquet.write_table(pyarrow.table(columns), path, row_group_size=1)

    def values(name):
        return read_case(path, name, name).truth.tolist()

    assert values("big") == [2**53 + 1, 2]
    assert values("single") == [float(np.float32(0.1)), 2]
    assert (values("money"), values("class"), values("flag")) == ([1.25, 0.1], ["cat", "dog"], [1, 0])
    for name, row in (("gap", 2), ("nan", 1)):
        with pytest.raises(UsageError, match=f"row {row}, column '{name}'"):
            values(name)
