"""Telling files apart by their first bytes, since names mislead."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from webominer.formats.compression import is_compressed
from webominer.formats.text import decode

_HTML = re.compile(rb"<(?:!doctype\s+html|html|head|body|meta|title|div|table|ul|main|section|!--)[\s>]", re.I)
_MHTML = re.compile(rb"^content-type:\s*multipart/related|^mime-version:\s*1", re.I | re.M)
_HAR = re.compile(rb'\s*\{\s*"log"\s*:')
_FEED = re.compile(rb'\s*\{\s*"products?"\s*:\s*\[?\s*\{.*"handle"|\s*\[?\s*\{\s*"id".*"permalink"', re.S)
_XML_FEED = re.compile(
    rb"\s*+(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE (?!html)[^>]*>\s*)*+"
    rb"(?:<(?:rss|feed|rdf:RDF)\b(?=.*(?:base\.google\.com|price>))|<(?:yml_catalog|shop|(?:ss:)?Workbook)\b"
    rb"|<(?:products|offers|items|articles|catalog(?:ue)?)\b)",
    re.S | re.I,
)
_WORKBOOK = re.compile(rb"\[Content_Types\]\.xml|xl/|docProps/|_rels/\.rels|opendocument\.spreadsheet")
_MARKUP = re.compile(rb"\A\W{0,9}<|\A[^\n,;\t{]*<[a-z!]", re.I)
_ROWS_WITH_PRICES = re.compile(rb'(?:\s*\[\s*)?\{[^{}\[\n]*"price"\s*:|\s*\[\s*\{[^{}]*"price"\s*:|.*\tprice[\t\r\n]')
_ENDING = re.compile(r"\.(\w+?)(?:\.(?:gz|bz2|xz|zst))?(?:\?.*)?$")
_TABLES = ("csv", "tsv", "tab", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "pq")
_NOT_PAGES = re.compile(rb"%PDF|\x89PNG|\xff\xd8\xff|GIF8|RIFF|SQLite|bplist|7z\xbc|Rar!")
_CONTROLS = re.compile(rb"[\x00-\x08\x10-\x1a\x1c-\x1f]")


def kind_of(head: bytes) -> str:
    """One of "compressed", "zip", "tar", "warc", "mhtml", "har", "page", "feed", "table", "text" and "binary"."""
    if is_compressed(head):
        return "compressed"
    if head.startswith((b"PAR1", b"\xd0\xcf\x11\xe0")):
        return "table"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    if head[257:262] == b"ustar":
        return "tar"
    if head.startswith(b"WARC/"):
        return "warc"
    if _NOT_PAGES.match(head):
        return "binary"
    head = decode(head).encode()
    if _XML_FEED.match(head):
        return "feed"
    if not head.lstrip().startswith((b"<", b"{")) and _MHTML.search(head):
        return "mhtml"
    if _HAR.match(head):
        return "har"
    if _FEED.match(head) or (head.lstrip().startswith(b"<") and _HTML.search(head)):
        return "page"
    return "binary" if 50 * len(_CONTROLS.findall(head)) > len(head) and not _HTML.search(head) else "text"


def is_catalogue(head: bytes, name: str, is_named: bool = True) -> bool:
    """Whether a file is a table or a feed of products, and not a page. `head` is its first few thousand bytes.

    A file that the user did not name needs both the ending and the content of a catalogue.
    """
    kind = kind_of(head[:4096])
    found = _ENDING.search(name)
    ending = found[1].lower() if found else ""
    if kind == "zip":
        return ending in _TABLES or (is_named and bool(_WORKBOOK.search(head[:4096])))
    if kind == "page":
        return ending == "xls"  # which some programs write as an HTML table
    if kind in ("table", "text", "binary") and ending in _TABLES:
        return True
    if kind != "text":
        return kind == "feed" or (kind == "table" and is_named)
    if is_named:
        return ending in ("xml", "json", "jsonl") or bool(
            head.strip() and "htm" not in ending and not _MARKUP.search(head[:4096])
        )
    return ending in ("txt", "json", "jsonl", "ndjson") and bool(_ROWS_WITH_PRICES.match(head))


def is_page_type(content_type: str, body: bytes) -> bool:
    """Whether an HTTP response is a page or a product feed, and not a script, a picture or other data."""
    is_html = "html" in content_type.partition(";")[0].lower()
    return is_html or (could_be_page(content_type) and kind_of(body[:4096]) == "page")


def could_be_page(content_type: str) -> bool:
    media = content_type.partition(";")[0].strip().lower()
    return not media or "html" in media or "json" in media or media == "application/octet-stream"


def charset_of(content_type: str) -> str | None:
    found = re.search(r"charset\s*=\s*[\"']?([\w.:-]+)", content_type, re.I | re.A)
    return found[1] if found else None


def next_link(link_header: str, url: str) -> str | None:
    """The address that an HTTP Link header gives for the next page."""
    for target, parameters in re.findall(r"<([^<>]*)>([^<]*)", link_header):
        if re.search(r"""rel\s*=\s*["']?(?:[\w ]* )?next\b""", parameters[:200], re.I):
            with suppress(ValueError):
                return urljoin(url, target.strip())
    return None
