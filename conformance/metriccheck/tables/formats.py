"""Which format a file has. Its first bytes decide, so that standard input and a misnamed file are read too."""

import gzip
import re
import sys
import zlib
from enum import Enum, auto
from pathlib import Path

from ..errors import UsageError

SUPPORTED = "CSV, TSV, JSON Lines, Parquet, Feather or xlsx"
_GZIP = b"\x1f\x8b"
_TEXT_START = rb"(?:\xef\xbb\xbf)?\s*"


class Format(Enum):
    DELIMITED = auto()
    JSON_LINES = auto()
    PARQUET = auto()
    FEATHER = auto()
    XLSX = auto()


_STARTS = {
    Format.PARQUET: rb"PAR1.*?\0",
    Format.FEATHER: rb"ARROW1\0\0",
    Format.XLSX: rb"PK\x03\x04.*xl/workbook\.xml",
    # A comment or a code fence above it is then refused as that, and not as a strange CSV header.
    Format.JSON_LINES: _TEXT_START + rb'(?:(?:#|//|```)[^\n]*\n)*\{\s*"',
}
_UNSUPPORTED = {
    "a NumPy file": rb"\x93NUMPY|PK\x03\x04.{26}\w+\.npy",
    "an OpenDocument file": rb"PK\x03\x04.{26}mimetype",
    "a zip archive, or a damaged workbook": rb"PK\x03\x04",
    "an xls workbook, or one with a password": rb"\xd0\xcf\x11\xe0",
    "compressed with bzip2": rb"BZh\d1AY",
    "compressed with xz": rb"\xfd7zXZ",
    "compressed with Zstandard": rb"\x28\xb5\x2f\xfd",
    "a tar archive": rb".{257}ustar[\0 ]",
    "a pickle": rb"\x80[\x02-\x05]",
    "an HDF5 file": rb"\x89HDF",
    "an SQLite database": rb"SQLite format 3\0",
    "a PDF": rb"%PDF-",
    "a JSON array": _TEXT_START + rb"\[\s*[\[{]",
    "HTML or XML": _TEXT_START + rb"<(?i:\?xml|!doctype|html|table)",
}


def format_of(data: bytes) -> Format:
    for known, start in _STARTS.items():
        if re.match(start, data, re.DOTALL):
            return known
    for what, start in _UNSUPPORTED.items():
        if re.match(start, data, re.DOTALL):
            raise UsageError(f"the file is {what}. That format is unsupported: save the table as {SUPPORTED}.")
    return Format.DELIMITED


def file_bytes(path: str | Path, wanted: str) -> bytes:
    """A file that was compressed with gzip is unpacked. "-" is standard input."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
        return gzip.decompress(data) if data.startswith(_GZIP) else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UsageError(f"{path}: the gzip file is damaged ({error}). Compress it again.") from error
    except OSError as error:
        raise UsageError(f"Could not read {path}: {error.strerror}. Give {wanted}.") from error


def text_of(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise UsageError(f"{encoding!r} is no known text encoding. Try cp1252 or utf-16.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"line {line} is not {encoding} text. Save the file as CSV in UTF-8, or name its encoding, "
            f"as in --encoding cp1252 or --encoding utf-16. Formats other than {SUPPORTED} are unsupported."
        ) from error
