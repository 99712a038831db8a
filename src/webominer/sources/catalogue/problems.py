"""The cells that were not understood."""

from webominer.errors import WebominerError
from webominer.formats.rows import as_text
from webominer.sources.catalogue.shop_systems import Record

_MOST = 1000


class Problems:
    def __init__(self, strict: bool) -> None:
        """Unless `strict`, a cell that could give a wrong price is left out, and does not refuse the file."""
        self.strict = strict
        self.messages: list[str] = []
        self._told: set[tuple[str, object]] = set()

    def add(self, message: str) -> None:
        if len(self.messages) < _MOST:
            self.messages.append(message)

    def tell(self, record: Record, name: str, problem: str, is_fatal: bool = False) -> None:
        """Name a field's cell, once for each text."""
        cell = record.get(name, "")
        message = f"line {record['line']}: {as_text(cell)[:60]!r} {problem}"
        if is_fatal and self.strict:
            raise WebominerError(message)
        if (name, cell) not in self._told and len(self._told) < _MOST:
            self._told.add((name, cell))
            self.add(message)
