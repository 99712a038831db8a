"""The one place that knows the HTML parser."""

from contextlib import suppress

import turbohtml
from turbohtml import Comment, Document, Element, Node, Text

from webominer import limits
from webominer.errors import LimitError

__all__ = ["Comment", "Document", "Element", "Node", "Text", "parse"]


def parse(html: bytes | str) -> Document:
    if len(html) > limits.PAGE_BYTES:
        raise LimitError(f"the page is larger than the limit of {limits.PAGE_BYTES // limits.MB} MB")
    if isinstance(html, bytes) and b"\0" not in html[:64] and b"\x1b$" not in html[:65536]:
        # Valid UTF-8 beats a legacy <meta>, since pages are often saved again in it.
        with suppress(UnicodeDecodeError):
            html = html.decode("utf-8-sig")
    if isinstance(html, str):
        return turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    return turbohtml.parse(html, detect_encoding=True, positions=False, allow_declarative_shadow_roots=False)
