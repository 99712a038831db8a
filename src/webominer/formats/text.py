"""Bytes to text."""

import os
from contextlib import suppress

from webominer import limits
from webominer.errors import UsageError
from webominer.formats.compression import read_file


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without a byte order mark. `encoding` is for a user who names one."""
    from turbohtml.detect import detect

    try:
        return data.decode(encoding or detect(data).codec or "utf-8", "replace").removeprefix("\ufeff")
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}") from None


def read_text(path: str | os.PathLike[str]) -> str:
    """A small file that a user wrote, in whichever encoding their editor chose."""
    return decode(read_file(path, limits.PAGE_BYTES))


def decode_declared(html: bytes, charset: str) -> bytes | str:
    """A page as a browser decodes it when a header names its charset. The parser is left with UTF-8 and nonsense."""
    import turbohtml

    with suppress(LookupError):
        if (encoding := turbohtml.parse(html[:3], encoding=charset).encoding) != "UTF-8":
            return decode(html, f"whatwg-{encoding}")
    return html
