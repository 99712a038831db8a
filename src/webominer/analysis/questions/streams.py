"""An answer whose rows are made while they are read, so that its size does not limit it."""

from collections.abc import Iterable, Iterator

from webominer.analysis.questions.selection import Selection
from webominer.output.rows import Row, Rows


class RowStream:
    """It can be read once, while the selection's connection is open."""

    def __init__(self, selection: Selection, rows: Iterable[Row], columns: list[str], total: int) -> None:
        self._selection, self._rows, self.columns, self.total = selection, iter(rows), columns, total

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    @property
    def warnings(self) -> list[str]:
        """Those about the rows read so far."""
        return self._selection.warnings

    def collected(self) -> Rows:
        rows = list(self)
        return Rows(rows, self.columns, total=self.total, warnings=self.warnings)
