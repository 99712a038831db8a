"""Every kind of catalogue as tables of rows: CSV, workbooks, XML feeds, JSON, Parquet, data frames and dicts."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from webominer import limits
from webominer.errors import LimitError, UsageError, WebominerError
from webominer.formats.compression import too_large
from webominer.formats.delimited import csv_rows
from webominer.formats.json_items import json_items
from webominer.formats.rows import Cell, Row, Table, trimmed
from webominer.formats.text import decode
from webominer.formats.workbooks import as_cell, is_workbook, sheets
from webominer.sources.catalogue import xml_feeds

_LIST_OF_ROWS = re.compile(r'\s*\[|\s*\{[^\[]{0,4000}"(?:products|items|offers|rows|data|results|records)"\s*:\s*\[')
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[{\]])')


def tables_in(data: bytes) -> tuple[str | None, Iterable[Table]]:
    """The format, if the kind of file tells it, and the tables."""
    if is_workbook(data) or data.startswith(b"PK\x03\x04"):
        return None, sheets(data)
    if data.startswith(b"PAR1"):
        return None, [Table("", _parquet_rows(data))]
    text = decode(data)
    if _JSON.match(text):
        start = opening.end() if (opening := _LIST_OF_ROWS.match(text)) else None
        return None, [Table("", _rows_of_records(lambda: json_items(text, start)))]
    if not re.match(r"\s*<[?!a-zA-Z]", text):
        return None, [Table("", csv_rows(text))]
    if "urn:schemas-microsoft-com:office:spreadsheet" in text[:2000] and "<html" not in text[:2000]:
        return None, [Table("", xml_feeds.spreadsheet_rows(text))]
    if re.search(r"<(?:html|table)\b", text[:4096], re.I) and not re.search(r"<(?:rss|feed|item)\b", text[:4096]):
        return None, _html_tables(text)
    format = "Google Merchant feed" if "base.google.com" in text[:4096] else "XML feed"
    return format, [Table("", _rows_of_records(lambda: xml_feeds.records(text)))]


def table_of(source: Any) -> Table:
    """A data frame, a dict of columns, or dicts that are rows."""
    if hasattr(source, "itertuples"):  # pandas, whose columns of mixed types Arrow refuses
        frame = source.reset_index() if any(source.index.names) else source
        return Table("", _numbered(frame.columns, frame.itertuples(index=False, name=None)))
    if hasattr(source, "__arrow_c_stream__"):
        import pyarrow

        reader = pyarrow.RecordBatchReader.from_stream(source)
        return Table("", _numbered(reader.schema.names, _arrow_values(reader)))
    if isinstance(source, Mapping) and source and all(isinstance(one, list | tuple) for one in source.values()):
        if len(set(map(len, source.values()))) > 1:
            raise UsageError("the columns differ in length")
        return Table("", _numbered(source, zip(*source.values(), strict=True)))
    records = [source] if isinstance(source, Mapping) else list(source)
    return Table("", _rows_of_records(lambda: records))


def _numbered(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    yield Row(0, [_cell(heading) for heading in headings])
    for number, values in enumerate(rows, 1):
        if cells := trimmed([_cell(value) for value in values]):
            yield Row(number, cells)


def _cell(value: Any) -> Cell:
    if isinstance(value, list | tuple):
        return _cell(value[0]) if value else ""
    if isinstance(value, Decimal):
        return value if value.is_finite() else ""
    if type(value).__name__ in ("NaTType", "NAType"):
        return ""
    return as_cell(value.item() if type(value).__module__ == "numpy" else value)


def _rows_of_records(records: Callable[[], Iterable[Mapping[str, Any]]]) -> Iterator[Row]:
    """Two passes, since a field such as the sale price may first appear in the last record."""
    headings: dict[str, None] = {}
    for record in records():
        headings |= dict.fromkeys(_flat(record))
        if len(headings) > limits.CATALOGUE_COLUMNS:
            raise LimitError(f"it has more than the limit of {limits.CATALOGUE_COLUMNS:,} fields")
    yield from _numbered(headings, (map(_flat(record).get, headings) for record in records()))


def _flat(record: Mapping[str, Any]) -> Mapping[str, Any]:
    if not isinstance(record, Mapping):
        raise WebominerError(f"a row should have named fields, but one is {str(record)[:40]!r}")
    if not any(isinstance(value, dict) for value in record.values()):
        return record
    flat: dict[str, Any] = {}
    for name, value in record.items():
        flat |= {f"{name} {part}": inner for part, inner in value.items()} if isinstance(value, dict) else {name: value}
    return flat


def _parquet_rows(data: bytes) -> Iterator[Row]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(io.BytesIO(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > limits.CATALOGUE_BYTES:
            raise too_large("the catalogue, unpacked,", limits.CATALOGUE_BYTES)
        yield from _numbered(file.schema_arrow.names, _arrow_values(file.iter_batches(1000)))
    except (pyarrow.ArrowException, OSError) as error:
        raise WebominerError(f"it is not a readable Parquet file ({error})") from None


def _arrow_values(batches: Iterable[Any]) -> Iterator[Iterable[object]]:
    for batch in batches:
        for start in range(0, batch.num_rows, 1000):
            yield from zip(*(column.to_pylist() for column in batch.slice(start, 1000).columns), strict=True)


def _html_tables(text: str) -> Iterator[Table]:
    from webominer.page.dom import parse

    for count, table in enumerate(parse(text).select("table"), 1):
        rows = (Row(number, trimmed(list(cells))) for number, cells in enumerate(table.rows(), 1))
        yield Table(f"Table {count}", (row for row in rows if row.cells))
