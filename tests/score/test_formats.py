"""Every format gives the values of the plain CSV file."""

import bz2
import gzip
import io
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from metriccheck import UsageError
from metriccheck.tables import Request, delimited, read_table
from metriccheck.tables.groups import groups_in

FRAME = pd.DataFrame({"fold": [10, 2, 10], "y": [1.234, -15, 0.1], "y_pred": [1495.25, 2, 3e-5]})


def saved(method, **options):
    getattr(FRAME, method)(file := io.BytesIO(), **options)
    return file.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("t.csv", "y,y_pred\n1,2\n")
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def run(content, **request):
        (tmp_path / "table").write_bytes(content)
        return read_table(tmp_path / "table", Request(**request))

    return run


FORMATS = {
    "gzip": lambda: gzip.compress(saved("to_csv")),
    "lines": lambda: saved("to_json", orient="records", lines=True),
    "lines in gzip": lambda: gzip.compress(b"\xef\xbb\xbf" + saved("to_json", orient="records", lines=True) + b"\r\n"),
    "lines with CR": lambda: saved("to_json", orient="records", lines=True).replace(b"\n", b"\r"),
    "feather": lambda: saved("to_feather"),
    "parquet": lambda: saved("to_parquet"),
    "xlsx": lambda: saved("to_excel", engine="openpyxl", startrow=2, startcol=1),
    "second sheet": lambda: workbook([["Notes"]], [["A title"], [], list(FRAME), *FRAME.values.tolist()]),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_gives_the_clean_values(read, name):
    table = read(FORMATS[name](), by="fold")
    assert (table.case.truth.tolist(), table.case.prediction.tolist()) == (list(FRAME.y), list(FRAME.y_pred))
    assert [(key, rows.tolist()) for key, rows in groups_in(table.sheet)] == [
        ({"fold": "2"}, [1]),
        ({"fold": "10"}, [0, 2]),
    ]


REFUSED = {
    "bzip2. That format is unsupported": lambda: bz2.compress(b"y,y_pred\n1,2\n"),
    "a pickle": lambda: pickle.dumps([1]),
    "a zip archive": zipped,
    "a JSON array": lambda: saved("to_json", orient="records"),
    "holds several values": lambda: saved("to_json"),
    "gzip file is damaged": lambda: gzip.compress(saved("to_csv"))[:-9],
    "Feather file is damaged": lambda: saved("to_feather")[:-20],
    "workbook": lambda: workbook([[1]])[:-30],
    "line 3, column 'y_pred': the value is missing": lambda: b'{"y": 1, "y_pred": 2}\n\n{"y": 1}',
    "line 1 is not one whole JSON object": lambda: b'# run 3\n{"y": 1, "y_pred": 2}',
    "line 2 is not one whole JSON object": lambda: b'{"y": 1, "y_pred": 2}\n{"y": 1, ',
    "row 3, column 'y': the value is missing": lambda: workbook([["y", "y_pred"], [1, 2], ["#DIV/0!", 2]]),
    "'1,5' has another decimal mark": lambda: workbook([["y", "y_pred"], [1.234, 2], ["1,5", 2]]),
    "seems to sum up": lambda: workbook([["id", "y", "y_pred"], ["a", 1, 2], ["Total", 1, 2]]),
}


@pytest.mark.parametrize("message", REFUSED)
def test_another_file_is_refused_with_its_cause(read, message):
    with pytest.raises(UsageError, match=message):
        read(REFUSED[message]())


def test_stored_numbers_keep_their_value(read):
    assert read(workbook([["y", "y_pred"], [1.234, 2], ["1,5", 2]]), decimal=",").case.truth.tolist() == [1.234, 1.5]
    assert read(b'{"y": 9007199254740993, "y_pred": 1}').case.truth.tolist() == [2**53 + 1]


@pytest.mark.parametrize("bulk_size", [0, 10**9])
def test_group_names_are_text_at_every_size(read, monkeypatch, bulk_size):
    monkeypatch.setattr(delimited, "BULK_SIZE", bulk_size)
    table = read(b"site,y,y_pred\n01,1,2\n1,2,3\nNA,3,4\n 01,4,5\n", by="site")
    assert {key["site"]: rows.tolist() for key, rows in groups_in(table.sheet)} == {"01": [0, 3], "1": [1], "NA": [2]}
    assert np.array_equal(table.case.truth, [1, 2, 3, 4])
    with pytest.raises(UsageError, match="line 3, column 'site': the value is missing"):
        read(b"site,y,y_pred\na,1,2\n,2,3\nb,3,4\n", by="site")
    with pytest.raises(UsageError, match="seems to sum up"):
        read(b"site,y,y_pred\na,1,2\nb,2,3\nTotal,3,5\n", by="site")
