from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webominer.cli.fetch_options import fetch_options
from webominer.cli.options import output_options
from webominer.cli.output import Output, check_output, note
from webominer.cli.reading_options import extraction_settings, read_sources, reading_options, tuple_type
from webominer.errors import UsageError, WebominerError
from webominer.output.files import is_stream, write_text
from webominer.output.rows import Row
from webominer.output.writers import write_rows

if TYPE_CHECKING:
    from webominer.automata import PatternTable
    from webominer.miner.page import Page
    from webominer.sources.snapshot import Snapshot, Unreadable

_PRODUCT_TABLE = ("title", "price", "currency", "old_price", "brand", "availability", "confidence")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "--type",
    "wanted",
    metavar="TYPE",
    help="product, list, form, text, noise, singleton, structure; a product's variant, specification or review; "
    "or a type of your own. "
    "[default: the type that --patterns adds, else product]",
)
@reading_options
@click.option(
    "--save-cleaned",
    type=click.Path(path_type=Path),
    help="Save the cleaned page: to a file ending in .html, or for several pages into a folder.",
)
@output_options
@fetch_options
def command(sources: tuple[str, ...], wanted: str | None, output: Output, **values: Any) -> None:
    """Print a page's products or other tuples.

    A SOURCE is a file, folder, glob or archive, a web address, or - for standard input.

    \b
    Examples:
      webominer extract monitors.html
      webominer extract pages/ -o products.csv
      webominer extract https://shop.example/monitors --type list
      webominer extract library.html --patterns article.toml
    """
    from webominer.miner.extraction import extract, extract_whole
    from webominer.miner.rows import PRODUCT_PARTS, columns_of
    from webominer.miner.seeds import SEED_TYPES

    settings = extraction_settings(values)
    own = [table.name for table in settings["patterns"] if table.name not in SEED_TYPES]
    name = tuple_type(wanted or next(iter(own), "product"), [*SEED_TYPES, *PRODUCT_PARTS, *own])
    columns = columns_of(name, settings["patterns"])
    failures: list[str] = []
    read = partial(extract if name in ("product", *PRODUCT_PARTS) else extract_whole, **settings)
    snapshots = read_sources(sources, values["url"], values["fetching"])
    pages = _extracted(snapshots, read, CleanedPages(values["save_cleaned"]), failures)
    rows: Iterable[Row] = (row for source, page in pages for row in _rows(source, page, name, settings["patterns"]))
    first = list(islice(rows, 1))
    if failures and not first and not is_stream(output.path):
        raise WebominerError(f"nothing was extracted, so {output.path} was not written")
    rows = chain(first, rows)
    if output.is_table:
        rows = list(rows)
        several = ["source"] if len({row["source"] for row in rows}) > 1 else []
        output.write(rows, dict.fromkeys([*several, *(_PRODUCT_TABLE if name == "product" else columns)]), _line)
    else:
        write_rows(rows, output.format, output.path, columns=list(dict.fromkeys([*columns, "source"])))
    if failures:
        raise SystemExit(1)


class CleanedPages:
    """Where cleaned pages go. No page replaces its own source or another page of the same run."""

    def __init__(self, target: Path | None) -> None:
        self.target = target
        self.written: set[Path] = set()

    def save(self, snapshot: Snapshot) -> None:
        if self.target is None:
            return
        from webominer.page.cleaner import clean

        path = self._path(self.target, snapshot.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        check_output(path)
        write_text(clean(snapshot.html(), snapshot.url), path)
        self.written.add(path)

    def _path(self, target: Path, source: str) -> Path:
        if target.suffix.lower() in (".html", ".htm"):
            if self.written:
                raise UsageError(f"there are several pages: give --save-cleaned a folder, not {target}")
            return target
        last = re.split(r"[/\\]", source.rstrip("/"))[-1]
        stem = re.sub(r"[^\w-]+", "-", re.sub(r"(?:\.html?)?(?:\.gz)?$", "", last)).strip("-")[:60] or "page"
        names = (f"{stem}{f'-{number}' * (number > 1)}.cleaned.html" for number in range(1, len(self.written) + 2))
        return next(target / name for name in names if target / name not in self.written)


def _extracted(
    snapshots: Iterable[Snapshot | Unreadable], read: Callable[..., Page], cleaned: CleanedPages, failures: list[str]
) -> Iterator[tuple[str, Page]]:
    """One bad source is named, and the rest are still read."""
    from webominer.sources.snapshot import Unreadable

    for snapshot in snapshots:
        try:
            if isinstance(snapshot, Unreadable):
                raise WebominerError(snapshot.reason)
            page = read(snapshot.html(), snapshot.url, at=snapshot.at)
        except WebominerError as error:
            failures.append(snapshot.source)
            note(f"Error: {snapshot.source}: {error}")
        else:
            cleaned.save(snapshot)
            yield snapshot.name, page


def _rows(source: str, page: Page, name: str, patterns: Sequence[PatternTable]) -> list[Row]:
    """A page's rows, after a note of anything amiss."""
    from webominer.miner.rows import rows_of

    rows: list[Row] = [{"source": source, **row} for row in rows_of(page, name, patterns)]
    if name == "product" or page.failure:
        for warning in page.warnings:
            note(f"{source}: {warning}")
    elif not rows:
        note(f"{source}: no tuples of type {name}")
    return rows


def _line(row: Row) -> Row:
    return {name: _readable(value) for name, value in row.items()}


def _readable(value: object) -> object:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return f"{value[:299]}…" if isinstance(value, str) and len(value) > 300 else value
