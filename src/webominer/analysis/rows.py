"""An answer."""

from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


class Rows(list[Row]):
    """A list of rows that also tells how many there were before paging, and what to bear in mind."""

    def __init__(
        self,
        rows: Iterable[Row],
        columns: Iterable[str] = (),
        *,
        total: int | None = None,
        warnings: Iterable[str] = (),
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns or (self[0] if self else ()))
        self.total = len(self) if total is None else total
        self.warnings = list(dict.fromkeys(warnings))
