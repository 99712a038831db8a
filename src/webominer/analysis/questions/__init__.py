"""Filters, and the questions that take them: search, compare and summary."""
