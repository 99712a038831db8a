"""A CSV file or a workbook as tables of rows."""

from collections.abc import Iterator

from webominer.formats.delimited import csv_rows
from webominer.formats.rows import Table
from webominer.formats.text import decode
from webominer.formats.workbooks import is_workbook, sheets


def read_tables(data: bytes) -> Iterator[Table]:
    """Each sheet of a workbook, or the one table of a CSV file. Errors do not name the file."""
    if is_workbook(data) or data.startswith(b"PK\x03\x04"):
        yield from sheets(data)
    else:
        yield Table("", csv_rows(decode(data)))
