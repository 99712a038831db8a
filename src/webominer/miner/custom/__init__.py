"""Tuple types that a user's own pattern table defines."""

from webominer.miner.custom.roles import Column, columns, load_patterns, read_patterns

__all__ = ["Column", "columns", "load_patterns", "read_patterns"]
