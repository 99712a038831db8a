"""Telling files apart by their first bytes, since names mislead."""

import re

_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body|meta|title|div|table|ul|main|section|!--)[\s>]", re.I)
_MHTML = re.compile(rb"^content-type:\s*multipart/related|^mime-version:\s*1", re.I | re.M)
_HAR = re.compile(rb'\s*\{\s*"log"\s*:')
_FEED = re.compile(rb'\s*\{\s*"products?"\s*:\s*\[?\s*\{.*"handle"|\s*\[?\s*\{\s*"id".*"permalink"', re.S)
_NOT_PAGES = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"RIFF",
    b"SQLite",
    b"bplist",
    b"\xd0\xcf",
    b"7z\xbc",
    b"Rar!",
)
_CONTROLS = re.compile(rb"[\x00-\x08\x10-\x1a\x1c-\x1f]")


def kind_of(head: bytes) -> str:
    """One of "gzip", "zip", "tar", "warc", "mhtml", "har", "page", "text" and "binary"."""
    if head.startswith(b"\x1f\x8b"):
        return "gzip"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    if head[257:262] == b"ustar":
        return "tar"
    if head.startswith(b"WARC/"):
        return "warc"
    if head.startswith(_NOT_PAGES):
        return "binary"
    head = head.decode(encoding, errors="ignore").encode() if (encoding := wide_encoding(head)) else head
    head = head.removeprefix(b"\xef\xbb\xbf")
    if not head.lstrip().startswith((b"<", b"{")) and _MHTML.search(head):
        return "mhtml"
    if _HAR.match(head):
        return "har"
    if _FEED.match(head) or (head.lstrip().startswith(b"<") and _HTML.search(head)):
        return "page"
    return "binary" if 50 * len(_CONTROLS.findall(head)) > len(head) and not _HTML.search(head) else "text"


def wide_encoding(head: bytes) -> str | None:
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    return {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}.get(head[:2])


def is_page_type(content_type: str, body: bytes) -> bool:
    """Whether an HTTP response is a page or a product feed, and not a script, a picture or other data."""
    media = content_type.partition(";")[0].strip().lower()
    if "html" in media:
        return True
    return could_be_page(content_type) and kind_of(body[:4096]) == "page"


def could_be_page(content_type: str) -> bool:
    media = content_type.partition(";")[0].strip().lower()
    return not media or "html" in media or "json" in media or media == "application/octet-stream"


def charset_of(content_type: str) -> str | None:
    found = re.search(r"charset\s*=\s*[\"']?([\w.:-]+)", content_type, re.I | re.A)
    return found[1] if found else None
