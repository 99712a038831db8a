"""CSV as people save it, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from webominer import limits
from webominer.errors import LimitError, WebominerError
from webominer.formats.rows import Row, trimmed

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.I)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_MOST_CELLS = 1_000_000
_SAMPLE = 100_000


def csv_rows(text: str) -> Iterator[Row]:
    """The rows that hold something. The delimiter is found from the text."""
    if text[:100].rstrip("\0").count("\0") > len(text[:100]) // 4:
        raise WebominerError("it is not text in a known encoding; save it as CSV UTF-8")
    csv.field_size_limit(max(csv.field_size_limit(), limits.PAGE_BYTES))
    declared = _DECLARED.match(text)
    delimiter = declared[1] if declared else find_delimiter(text)
    start, number = (declared.end(), 2) if declared else (0, 1)
    end = len(text) - len(text[-1000:]) + len(text[-1000:].rstrip("\x1a\0"))
    position = start

    def lines() -> Iterator[str]:
        nonlocal position
        for line in _LINE.finditer(text, start, end):
            position = line.end()
            if position - line.start() > _MOST_CELLS and text.count(delimiter, line.start(), position) > _MOST_CELLS:
                raise LimitError(f"a line has more than the limit of {_MOST_CELLS:,} cells")
            yield line[0]

    while start < end:
        # Strict reading finds a quotation mark that is never closed, which would swallow the rows after it.
        reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
        first, row_start = number, start
        try:
            for cells in reader:
                if kept := trimmed(list(cells)):
                    yield Row(number, kept)
                number, row_start = first + reader.line_num, position
            return
        except csv.Error:
            line = next(_LINE.finditer(text, row_start, end))
            if line[0].count('"') % 2:
                raise WebominerError(f"line {number} opens a quotation mark that is never closed") from None
            if kept := trimmed(list(next(csv.reader([line[0]], delimiter=delimiter, skipinitialspace=True)))):
                yield Row(number, kept)
            start, number = line.end(), number + 1


def find_delimiter(text: str) -> str:
    """The mark that splits most of the first rows, and splits them alike. A comma if none does."""
    sample = text[:_SAMPLE]

    def score(mark: str, text: str) -> int:
        rows = islice(csv.reader(_LINE.findall(text), delimiter=mark, skipinitialspace=True), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return widths.total() + max(widths.values(), default=0)

    # Commas are often part of a text or a number. So they lose a tie, and those between digits count half.
    scores = {mark: 2 * score(mark, sample) for mark in "\t;|"}
    scores[","] = score(",", sample) + score(",", _DECIMAL_COMMA.sub(".", sample))
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","
