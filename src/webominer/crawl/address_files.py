"""A file of addresses to crawl: a plain list, or a sheet with the user's SKUs and columns of rivals' addresses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from webominer.errors import UsageError, WebominerError
from webominer.fetch.sites import start_address
from webominer.formats.delimited import csv_rows
from webominer.formats.rows import Row
from webominer.formats.tables import read_tables
from webominer.formats.text import decode
from webominer.formats.workbooks import is_workbook
from webominer.sources.catalogue.headings import read_heading

_ADDRESS = re.compile(r"https?://.+|(?:localhost|(?:[\w-]+\.)+[^\W\d_]{2,}|\d+(?:\.\d+){3})(?::\d+)?(?:[/?].*)?", re.I)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)(?:\?|$)", re.I)
_OWN = re.compile(r"\b(?:own|our|my|mine|eigene?[rs]?|unsere?|meine?|notre|nuestr[oa])\b", re.I)
_COMMENT = re.compile(r"(?:^|(?<=\r))[ \t]*#(?:[ #][^\r\n]*|https?:[^\r\n]*|[^\r\n,;\t|]*(?![^\r\n]))", re.M)
_NOTHING = re.compile(r"\W*|#?n/?a|none|null", re.I)


@dataclass(kw_only=True)
class AddressFile:
    urls: list[str] = field(default_factory=list)
    skus: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of one of the user's SKUs and one of the addresses."""
    headings: list[str] = field(default_factory=list)
    sku_column: str | None = None
    address_columns: list[str] = field(default_factory=list)
    """Their headings; "column 2" for one that has none."""
    problems: list[str] = field(default_factory=list)
    """The cells and columns that were left out."""


def read_addresses(
    content: bytes, name: str = "the file", *, sku_column: str | None = None, address_columns: Iterable[str] = ()
) -> AddressFile:
    """Read a list, a CSV file or a workbook. Columns are found by their headings and cells, unless they are named."""
    found, chosen = AddressFile(), list(address_columns)
    try:
        for sheet, rows in _tables(content):
            _read_table(found, rows, f"{name}, {sheet}" if sheet else name, sku_column, chosen)
    except UsageError:
        raise
    except WebominerError as error:
        raise UsageError(f"{name}: {error}") from None
    if not found.urls:
        raise UsageError(f"{name} holds no web address; write one to a line, such as https://shop.example/")
    for names in (found.urls, found.headings, found.address_columns):
        names[:] = dict.fromkeys(names)
    return found


def _tables(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    if is_workbook(content):
        yield from ((table.name, list(table.rows)) for table in read_tables(content) if not table.is_hidden)
        return
    text = _COMMENT.sub("", decode(content))
    # An address's path may hold commas and semicolons, so those do not make a list a table.
    outside = re.sub(r"(?<=://)[^/\s,;|]+/[^\s,;|](?:(?![,;|]https?:)\S)*|\s#.*", "", text[:20_000])
    if re.search(r"[,;|]|\S\t+\S|\n\t\S", outside):
        yield "", list(csv_rows(text))
    else:
        lines = (re.sub(r"\s#.*", "", line).strip().strip('"') for line in text.splitlines())
        yield "", [Row(number, [line]) for number, line in enumerate(lines, 1) if line]


def _read_table(found: AddressFile, rows: list[Row], name: str, sku_heading: str | None, chosen: list[str]) -> None:
    """The headings are the last row above the first address, if its cells line up with that one."""
    width = max((len(row.cells) for row in rows), default=0)
    cells = [row.texts() + [""] * (width - len(row.cells)) for row in rows]
    written = next((at for at, texts in enumerate(cells) if any("://" in text for text in texts)), len(rows))
    with_sku = (at for at in range(min(written, 20)) if _sku_position(cells[at], sku_heading) is not None)
    heading_row = next(with_sku, None)
    has_skus = heading_row is not None
    first = next((at for at, texts in enumerate(cells) if any(_addresses_in(text, has_skus) for text in texts)), None)
    if first is None:
        return
    heading_row = first - 1 if heading_row is None else heading_row
    above = cells[heading_row] if heading_row >= 0 else [""] * width
    headings = [text or f"column {at}" for at, text in enumerate(above, 1)]
    sku_at = _sku_position(headings, sku_heading)
    if sku_heading and sku_at is None:
        raise UsageError(f"{name} has no column {sku_heading!r}; its columns are {', '.join(headings)}")
    body = list(zip(rows, cells, strict=True))[heading_row + 1 :]
    columns = _address_positions(found, name, headings, [texts for _, texts in body], sku_at, chosen)
    found.headings += headings
    found.address_columns += [headings[at] for at in columns]
    found.sku_column = found.sku_column if sku_at is None else headings[sku_at]
    if sku_at is None and len(columns) > 1:
        found.problems.append(f"{name}: no heading names a SKU column, so the addresses are tracked but not linked")
    for row, texts in body:
        sku = "" if sku_at is None else texts[sku_at]
        for at in columns:
            urls = _checked(_addresses_in(texts[at], has_skus), f"{name}, line {row.number}")
            found.urls += urls
            found.skus += [(sku, url) for url in urls if sku]
            if urls and has_skus and not sku:
                found.problems.append(f"{name}, line {row.number}: there is no SKU, so {urls[0]} is not linked")
            elif not urls and not _NOTHING.fullmatch(texts[at]):
                problem = f"{name}, line {row.number}: there is no web address in {texts[at][:80]!r}"
                if not has_skus:
                    raise UsageError(problem)
                found.problems.append(problem)


def _sku_position(headings: list[str], named: str | None) -> int | None:
    if named:
        return next((at for at, text in enumerate(headings) if text.casefold() == named.strip().casefold()), None)
    meanings = [(read_heading(_OWN.sub("", re.sub("[_-]", " ", text))), at) for at, text in enumerate(headings)]
    return min(((meaning.rank, at) for meaning, at in meanings if meaning.field == "sku"), default=(0, None))[1]


def _address_positions(
    found: AddressFile, name: str, headings: list[str], body: list[list[str]], sku_at: int | None, chosen: list[str]
) -> list[int]:
    if unknown := set(chosen) - set(headings):
        raise UsageError(f"{name} has no column {min(unknown)!r}; its columns are {', '.join(headings)}")
    if chosen:
        return [at for at, heading in enumerate(headings) if heading in chosen]
    others = [at for at in range(len(headings)) if at != sku_at]
    urls = {at: [url for texts in body for url in _addresses_in(texts[at], sku_at is not None)] for at in others}
    # A name such as "Amazon.com" is no address beside a column of whole ones.
    columns = [at for at in urls if any("/" in url for url in urls[at])] or [at for at in urls if urls[at]][-1:]
    for at in list(columns):
        is_own = sku_at is not None and _OWN.search(re.sub("[_-]", " ", headings[at]))
        if is_own or all(map(_PICTURE.search, urls[at])):
            found.problems.append(f"{name}: the column {headings[at]!r} is not of rivals' pages, and was left out")
            columns.remove(at)
    return columns


def _addresses_in(cell: str, needs_path: bool) -> list[str]:
    words = [word.strip("<>").rstrip(",;|") for word in re.split(r"\s+|[,;|](?=https?://)", cell[:10_000])]
    urls = [word for word in words if _ADDRESS.fullmatch(word) and ("/" in word or not needs_path)]
    return [url for url in urls if "://" in url] or urls


def _checked(urls: list[str], place: str) -> list[str]:
    try:
        return list(map(start_address, urls))
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None
