"""Bounds on input, set above what real pages need. docs/limits.md states them."""

MB = 1024 * 1024

PAGE_BYTES = 64 * MB
"""One page, after any decompression."""

DATA_FILE_BYTES = 512 * MB
"""A file to mine, after any decompression. The next seven keep the work on it within 2 GB of memory."""

WHOLE_FILE_BYTES = 128 * MB
"""Such a file, if it cannot be read in pieces."""

TEXT_CHARACTERS = 10_000_000
"""One value in JSON or XML."""

FILE_ITEMS = 20_000_000
"""Items or cells. Each transaction, event, row and distinct item counts as three more."""

OBJECTS = 2_500_000
"""Objects that are held at once: a graph that is read from a file, or one transaction."""

MINED_OBJECTS = 40_000_000

PATH_OBJECTS = 10_000_000

LABEL_PATHS = 200_000

NESTING_DEPTH = 200
"""Levels of nested values in a JSON, XML or OEM file."""

PAGE_ELEMENTS = 2_000_000

PAGE_CHARACTERS = 30_000_000
"""Of text, without scripts and style sheets."""

PAGE_PARTS = 3_000_000
"""Elements, texts and amounts together, each counted by the memory that it needs."""
PARTS_OF_A_TEXT, PARTS_OF_AN_AMOUNT = 3, 10

ARCHIVE_MEMBERS = 1_000_000

WORKBOOK_BYTES = 256 * MB
"""The files inside a workbook, after decompression."""

CATALOGUE_BYTES = 200 * MB
"""A catalogue or a feed, after any decompression."""

CATALOGUE_ROWS = 500_000

CATALOGUE_COLUMNS = 2_000

SHEETS = 400
