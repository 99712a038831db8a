import io
from datetime import UTC, datetime

import openpyxl

from webominer.sources.catalogue import Options
from webominer.sources.catalogue import reading as catalogues

TODAY = datetime(2025, 12, 21, tzinfo=UTC)


def reading(content, **options):
    content = content.encode() if isinstance(content, str) else content
    catalogue = catalogues.read(lambda: content, "catalogue", Options.checked(**options), TODAY)
    if catalogue.failure:
        raise catalogue.failure
    return catalogue


def read(content, **options):
    return [entry.product for entry in reading(content, **options).entries]


def shown(content, names, **options):
    """Each row as its values, with spaces between them and a dash for nothing."""
    lines = []
    for entry in reading(content, **options).entries:
        own = {"shop": entry.shop, "at": entry.at and f"{entry.at:%m-%d}", **(entry.private or {})}
        values = (own[name] if name in own else getattr(entry.product, name, None) for name in names.split())
        lines.append(" ".join("-" if value is None else _text(value) for value in values))
    return lines


def _text(value):
    return f"{value.normalize():f}" if hasattr(value, "normalize") else str(value)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()
