"""Rows as files that Excel, pandas and DuckDB open as they are."""
