"""A file of shops' addresses: a plain list, or a spreadsheet's export with other columns."""

import csv
import re

from webominer.errors import UsageError
from webominer.fetch.sites import start_address
from webominer.formats.text import decode

_ADDRESS = re.compile(r"https?://.+|(?:localhost|(?:[\w-]+\.)+[^\W\d_]{2,}|\d+(?:\.\d+){3})(?::\d+)?(?:[/?].*)?", re.I)


def read_addresses(content: bytes, name: str) -> list[str]:
    """Lines above the first address are headings. Any later line must hold one, unless it is empty or a # comment."""
    addresses: list[str] = []
    separator = "\t"
    for number, line in enumerate(decode(content).splitlines(), 1):
        line = re.sub(r"(?:^|\s)#.*", "", line).strip()
        if not addresses:
            separator = _separator(line) or separator
        cells = next(csv.reader([line[:10_000]], delimiter=separator), [])
        found = [word for cell in cells for word in cell.split() if _ADDRESS.fullmatch(word)]
        if found:
            try:
                addresses.append(start_address(max(found, key=lambda word: "://" in word)))
            except UsageError as error:
                raise UsageError(f"{name}, line {number}: {error}") from None
        elif (addresses and re.search(r"\w", line)) or "://" in line:
            raise UsageError(f"{name}, line {number}: there is no web address in {line[:80]!r}")
    if not addresses:
        raise UsageError(f"{name} holds no web address; write one to a line, such as https://shop.example/")
    return addresses


def _separator(line: str) -> str | None:
    """An address's path may hold commas and semicolons, so those prove nothing."""
    outside = re.sub(r'"[^"]*"|(?<=://)[^/\s,;|]+/[^\s,;|]\S*', "", line)
    return next((sign for sign in "\t;|," if sign in outside), None)
