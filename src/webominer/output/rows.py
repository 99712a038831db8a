"""Answers: lists that convert to pandas, Polars and Arrow, and that a notebook shows as tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from html import escape
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeVar

from webominer.output import frames
from webominer.output.columns import Columns, arrow_batch, common_kind, kind_of_name, kinds_in
from webominer.output.table import short_text, table_text

if TYPE_CHECKING:
    import pyarrow

Row = dict[str, Any]
Member = TypeVar("Member")

_ROWS_SHOWN = 30


class Answer(list[Member]):
    """A list whose members can be seen as the rows of a table."""

    _own_kinds: Mapping[str, type] = MappingProxyType({})
    """The types of the columns whose names mean something else here than elsewhere."""

    def __init__(self, members: Iterable[Member] = ()) -> None:
        super().__init__(members)
        frames.teach_constructors()

    def to_arrow(self) -> pyarrow.Table:
        """An Arrow table. Amounts are exact decimals."""
        return self._arrow(Decimal)

    def to_pandas(self) -> Any:
        """A pandas data frame. Amounts are floats, since pandas cannot calculate with decimals."""
        return frames.to_pandas(self._arrow(float))

    def to_polars(self) -> Any:
        """A Polars data frame. Amounts are exact decimals."""
        return frames.library("polars").from_arrow(self.to_arrow())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def _names(self) -> list[str]:
        raise NotImplementedError

    def _rows(self) -> Iterator[Mapping[str, Any]]:
        raise NotImplementedError

    def _remarks(self) -> list[str]:
        return []

    def _kinds(self, rows: list[list[Any]]) -> Columns:
        return {
            name: common_kind(kinds_in(row[place] for row in rows), self._own_kinds.get(name) or kind_of_name(name))
            for place, name in enumerate(self._names())
        }

    def _values(self, most: int | None = None) -> list[list[Any]]:
        names = self._names()
        return [list(map(row.get, names)) for row in islice(self._rows(), most)]

    def _arrow(self, amount: type) -> pyarrow.Table:
        import pyarrow

        rows = self._values()
        columns = {name: amount if kind is Decimal else kind for name, kind in self._kinds(rows).items()}
        return pyarrow.Table.from_batches([arrow_batch(columns, rows)])

    def _footer(self) -> list[str]:
        count = f"{len(self):,} row{'s' * (len(self) != 1)}"
        return [f"The first {_ROWS_SHOWN} of {count}" if len(self) > _ROWS_SHOWN else count, *self._remarks()]

    def _repr_html_(self) -> str:
        def cell(value: object) -> str:
            side = "right" if isinstance(value, int | float | Decimal) else "left"
            text = short_text(value)
            return f'<td style="text-align:{side}">{_inert(text if len(text) <= 80 else f"{text[:79]}…")}</td>'

        head = "".join(f"<th>{_inert(name)}</th>" for name in self._names())
        body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in self._values(_ROWS_SHOWN))
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        footer = "".join(f"<p>{_inert(line)}</p>" for line in self._footer())
        return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{table}{footer}</div>'

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        lines = "\n".join(map(short_text, self._footer()))
        printer.text(table_text(self._names(), self._values(_ROWS_SHOWN)) + lines)


class Rows(Answer[Row]):
    """A list of dicts that also tells its columns, how many rows there were before paging, and any warnings."""

    def __init__(
        self,
        rows: Iterable[Row],
        columns: Iterable[str] = (),
        *,
        total: int | None = None,
        warnings: Iterable[str] = (),
        kinds: Columns | None = None,
    ) -> None:
        super().__init__(rows)
        self._own_kinds = kinds or {}
        self.columns = list(columns or (self[0] if self else ()))
        self.total = len(self) if total is None else total
        self.warnings = list(dict.fromkeys(warnings))

    def _without(self, names: Iterable[str]) -> Rows:
        left_out = set(names)
        kept = [name for name in self.columns if name not in left_out]
        return Rows(
            ({name: row[name] for name in kept} for row in self), kept, total=self.total, warnings=self.warnings
        )

    def _names(self) -> list[str]:
        # A program may have added keys to the rows.
        return list(
            dict.fromkeys([*self.columns, *(name for keys in dict.fromkeys(map(tuple, self)) for name in keys)])
        )

    def _rows(self) -> Iterator[Row]:
        return iter(self)

    def _remarks(self) -> list[str]:
        return [f"Warning: {warning}" for warning in self.warnings]


def _inert(text: str) -> str:
    """Notebooks read the text between two dollar signs as a formula, unless each stands in an element of its own."""
    return escape(text).replace("$", "<span>$</span>")
