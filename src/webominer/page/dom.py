"""The one place that knows the HTML parser."""

from contextlib import suppress

import turbohtml
from turbohtml import Comment, Document, Element, Node, Text

from webominer import limits
from webominer.errors import LimitError

__all__ = ["Comment", "Document", "Element", "Node", "Text", "parse", "too_many_elements", "too_many_parts"]

_SHORTEST_TAG = len("<p>")


def parse(html: bytes | str) -> Document:
    """The parser decodes bytes. A page past a limit is refused before any work is done on its elements."""
    if len(html) > limits.PAGE_BYTES:
        raise LimitError(f"the page is larger than the limit of {limits.PAGE_BYTES // limits.MB} MB")
    is_large = len(html) > _SHORTEST_TAG * limits.PAGE_ELEMENTS // 2
    if is_large and _start_tags(html) > limits.PAGE_ELEMENTS:
        raise too_many_elements()
    if isinstance(html, bytes) and not html.isascii():
        # Programs often save a page as UTF-8 and keep its old <meta charset>, which the parser would believe.
        with suppress(UnicodeDecodeError):
            html = html.decode("utf-8-sig")
    document = turbohtml.parse(html, detect_encoding=True, positions=False, allow_declarative_shadow_roots=False)
    if is_large and document.xpath(f"count(//*) > {limits.PAGE_ELEMENTS}"):
        raise too_many_elements()
    parts = f"count(//*) + {limits.PARTS_OF_A_TEXT} * count(//text()[normalize-space()])"
    if is_large and document.xpath(f"{parts} > {limits.PAGE_PARTS}"):
        raise too_many_parts()
    if len(html) > limits.PAGE_CHARACTERS and _characters(document) > limits.PAGE_CHARACTERS:
        raise LimitError(f"the page has more than the limit of {limits.PAGE_CHARACTERS:,} characters of text")
    return document


def too_many_elements() -> LimitError:
    return LimitError(f"the page has more than the limit of {limits.PAGE_ELEMENTS:,} elements")


def too_many_parts() -> LimitError:
    return LimitError(
        f"the page has more than the limit of {limits.PAGE_PARTS:,} parts: an element counts as 1,"
        f" a text as {limits.PARTS_OF_A_TEXT} and an amount as {limits.PARTS_OF_AN_AMOUNT}"
    )


def _characters(document: Document) -> int:
    return len(document.text) - sum(len(each.text) for each in document.select("script, style"))


def _start_tags(html: bytes | str) -> int:
    return html.count("<") - html.count("</") if isinstance(html, str) else html.count(b"<") - html.count(b"</")
