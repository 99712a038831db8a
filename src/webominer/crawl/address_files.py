"""A file of shops' addresses: a plain list, or a spreadsheet's export with other columns."""

import re

from webominer.crawl.sites import start_address
from webominer.errors import UsageError

_ADDRESS = re.compile(r"https?://.+|(?:localhost|(?:[\w-]+\.)+[^\W\d_]{2,}|\d+(?:\.\d+){3})(?::\d+)?(?:[/?].*)?", re.I)
_CELL = re.compile(r'"([^"]*)"|([^\s"]+)')


def read_addresses(content: bytes, name: str) -> list[str]:
    """Lines above the first address are headings. Any later line must hold one, unless it is empty or a # comment."""
    addresses: list[str] = []
    lines = _decoded(content).splitlines()
    for number, line in enumerate(lines, 1):
        line = re.sub(r"(?:^|\s)#.*", "", line).strip()
        if found := _address_in(line):
            try:
                addresses.append(start_address(found))
            except UsageError as error:
                raise UsageError(f"{name}, line {number}: {error}") from None
        elif (addresses and re.search(r"\w", line)) or "://" in line:
            raise UsageError(f"{name}, line {number}: there is no web address in {line[:80]!r}")
    if not addresses:
        raise UsageError(f"{name} holds no web address; write one to a line, such as https://shop.example/")
    return addresses


def _address_in(line: str) -> str | None:
    # An address may hold commas, so a line that is one address is left whole unless a cell plainly ends.
    if re.fullmatch(r"https?://[^\s\"]+/[^\s\"]*[^\s\",;|]", line) and not re.search(r"/[,;|]", line):
        return line
    cells = [cell for quoted, bare in _CELL.findall(line) for cell in ([quoted] if quoted else re.split("[,;|]", bare))]
    found = [cell for cell in map(str.strip, cells) if _ADDRESS.fullmatch(cell)]
    return max(found, key=lambda cell: "://" in cell, default=None)


def _decoded(content: bytes) -> str:
    if content[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")
