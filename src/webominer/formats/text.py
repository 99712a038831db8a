"""Bytes to text. HTML does not come here: the parser decodes it."""

from turbohtml.detect import detect

from webominer.errors import UsageError


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without a byte order mark. `encoding` is for a user who names one."""
    try:
        return data.decode(encoding or detect(data).codec or "utf-8", "replace").removeprefix("\ufeff")
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}") from None
