"""What a report holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from statistics import median
from typing import NamedTuple, Self

from webominer.analysis.amounts import money
from webominer.analysis.pricing.position import PRIVATE_COLUMNS
from webominer.errors import UsageError
from webominer.output.files import FilePath, ending_of, write_text, writing
from webominer.output.rows import Rows
from webominer.output.text import printable

FORMATS = ("html", "xlsx", "text")
_ENDINGS = {"html": "html", "htm": "html", "xlsx": "xlsx", "txt": "text"}
_MOVES_IN_TEXT = 5


class Figure(NamedTuple):
    value: str
    label: str


@dataclass(frozen=True, repr=False)
class Report:
    """Each table is a list of rows. `position` and `price_index` are empty if the report is for no shop of yours."""

    shop: str | None
    since: datetime
    until: datetime
    warnings: list[str]
    position: Rows = field(metadata={"sheet": "Position"})
    price_index: Rows = field(metadata={"sheet": "Against each rival"})
    moves: Rows = field(metadata={"sheet": "Price moves"})
    stock_outs: Rows = field(metadata={"sheet": "Stock-outs"})
    new_products: Rows = field(metadata={"sheet": "New products"})
    false_sales: Rows = field(metadata={"sheet": "False sales"})
    levels: Rows = field(metadata={"sheet": "Price levels"})
    shops: Rows = field(metadata={"sheet": "Data quality"})

    def html(self) -> str:
        """One page with charts. It runs no script and loads nothing."""
        from webominer.analysis.report.page import page

        return page(self)

    def text(self) -> str:
        """A summary of a few lines."""
        return "".join(f"{printable(line)}\n" for line in self._lines())

    def save(self, path: FilePath | None, format: str | None = None) -> None:
        """Write the page, a workbook with every row, or the summary: by `format`, else by the file's ending."""
        format = choose_format(path, format)
        if format != "xlsx":
            write_text(self.html() if format == "html" else self.text(), path)
            return
        from webominer.output.workbook import write_workbook

        summary = [[self._title], *([f"{it.label}: {it.value}"] for it in self._figures())]
        sheets = {"Summary": (["summary"], summary + [[f"Warning: {warning}"] for warning in self.warnings])}
        for table in (it for it in fields(self) if it.metadata and getattr(self, it.name).columns):
            rows: Rows = getattr(self, table.name)
            sheets[table.metadata["sheet"]] = (rows._names(), rows._values())
        with writing(path) as file:
            write_workbook(sheets, file)

    def send(self, address: str, format: str = "html") -> None:
        """Send the summary with the page or workbook attached. Costs are never sent, nor what follows from them."""
        from webominer.analysis.report.sending import send

        send(self._without_costs(), address, choose_format("report", format))

    def __repr__(self) -> str:
        return f"<Report: {self._title}>"

    def _repr_html_(self) -> str:
        from html import escape

        return f'<iframe sandbox srcdoc="{escape(self.html())}" style="width:100%;height:720px;border:0"></iframe>'

    def _without_costs(self) -> Self:
        return replace(self, position=self.position._without(PRIVATE_COLUMNS))

    @property
    def _title(self) -> str:
        return f"Price report{f' for {self.shop}' if self.shop else ''}, {self.since:%Y-%m-%d} to {self.until:%Y-%m-%d}"

    def _figures(self) -> list[Figure]:
        figures = []
        if ranked := [row for row in self.position if row["rank"]]:
            cheapest = sum(row["rank"] == 1 for row in ranked)
            figures.append(Figure(f"{cheapest:,} of {len(ranked):,}", "Compared offers with no cheaper rival"))
        if indexes := [row["index"] for row in ranked if row["index"]]:
            figures.append(Figure(f"{median(indexes):.1f}", "Median price index (rivals are 100)"))
        cuts = Counter(row["price"] < row["previous_price"] for row in self.moves)
        counts = {"Price cuts": cuts[True], "Price rises": cuts[False], "Sold out or gone": len(self.stock_outs)}
        counts |= {"New products": len(self.new_products), "False or overstated sales": len(self.false_sales)}
        return figures + [Figure(f"{count:,}", label) for label, count in counts.items()]

    def _lines(self) -> Iterator[str]:
        yield from (self._title, "", *(f"{it.label}: {it.value}" for it in self._figures()))
        yield from ["", "Biggest moves:"] if self.moves else []
        for row in self.moves[:_MOVES_IN_TEXT]:
            prices = f"{money(row['previous_price'], None)} to {money(row['price'], row['currency'])}"
            yield f"{row['change_percent']:+.1f}% {row['title'] or '(no title)'} at {row['shop']}: {prices}"
        yield from ["", *(f"Warning: {warning}" for warning in self.warnings)] if self.warnings else []


def choose_format(path: FilePath | None, format: str | None) -> str:
    chosen = format or _ENDINGS.get(ending_of(path) or "html")
    if chosen not in FORMATS:
        raise UsageError(f"a report is written as .html, .xlsx or .txt, not as {format or path}")
    if chosen == "xlsx" and path is None:
        raise UsageError("xlsx needs a file: add -o report.xlsx")
    return chosen
