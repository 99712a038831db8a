"""An answer."""

from webominer.output.rows import Row, Rows

__all__ = ["Row", "Rows"]
