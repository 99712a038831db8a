"""Bounds on input, set above what real pages need. docs/limits.md states them."""

MB = 1024 * 1024

PAGE_BYTES = 64 * MB
"""One page, after any decompression."""

DATA_FILE_BYTES = 512 * MB
"""A file to mine, after any decompression."""

NESTING_DEPTH = 200
"""Levels of nested values in a JSON, XML or OEM file."""

PAGE_ELEMENTS = 2_000_000

ARCHIVE_MEMBERS = 1_000_000

WORKBOOK_BYTES = 512 * MB
"""The files inside a workbook, after decompression."""

CATALOGUE_BYTES = 256 * MB
"""A catalogue or a feed, after any decompression."""

CATALOGUE_ROWS = 500_000
