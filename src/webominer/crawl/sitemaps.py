"""The addresses in a sitemap: XML, an index of sitemaps, or plain lines, gzipped or not."""

import re
from html import unescape
from typing import Literal

from webominer import limits
from webominer.crawl.links import Link, describe
from webominer.fetch.responses import Response, as_fetch_error
from webominer.formats.compression import decompress
from webominer.formats.text import decode

_MOST_ADDRESSES = 50_000  # the protocol's limit for one file
# A pattern, not an XML parser: sitemaps are often ill-formed, and entities are never expanded.
_LOCATION = re.compile(r"<((?:\w{1,20}:)?loc)>\s{0,200}(?:<!\[CDATA\[\s{0,200})?([^<\s]{1,2000}?)(?:\]\]>|[\s<])")
_ROOT = re.compile(rb"<(?:\w{1,20}:)?(?:urlset|sitemapindex)\b")
_PLAIN_LINE = re.compile(r"^https?://\S{1,2000}", re.MULTILINE)


def read_sitemap(response: Response) -> tuple[list[Link], list[str]]:
    """The pages that it names, and the further sitemaps."""
    with as_fetch_error(response.url):
        text = decode(decompress(response.body, limits.PAGE_BYTES, "the sitemap"))
    if text.lstrip()[:1] == "<":
        found = (match for match in _LOCATION.finditer(text) if not match[1].startswith(("image:", "video:")))
        urls = [_unescape_xml(match[2]) for match, _ in zip(found, range(_MOST_ADDRESSES), strict=False)]
    else:
        urls = _PLAIN_LINE.findall(text)[:_MOST_ADDRESSES]
    if "sitemapindex" in text[:2000]:
        return [], urls
    links = filter(None, map(describe, urls))
    return [link._replace(place="sitemap") for link in links if link.priority], []


def _unescape_xml(text: str) -> str:
    """Unlike HTML, which would read "&copy=1" as a sign."""
    return re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), text)


def is_sitemap(response: Response) -> bool:
    return bool(_ROOT.search(response.body[:2000])) or response.body[:2] == b"\x1f\x8b"


def subject(url: str) -> Literal["products", "reading", "anything"]:
    """Large shops name their sitemaps by content, and those of products run to hundreds of files."""
    name = url.partition("//")[2].partition("/")[2].lower()
    if re.search(r"cat(?:egor|alog|\b)|collection|kategori", name):
        return "anything"
    if re.search(r"blog|post|news|article|image|video|author", name):
        return "reading"
    return "products" if re.search(r"produ[ck]t", name) else "anything"
