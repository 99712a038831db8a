"""The addresses in a sitemap: XML, an index of sitemaps, RSS, Atom or plain lines."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import islice
from typing import Literal, NamedTuple

from webominer.crawl.discovery.links import Link, describe
from webominer.fetch.responses import Response
from webominer.formats.text import decode

MOST_ADDRESSES = 50_000
"""The protocol's limit for one file."""

# Patterns, not an XML parser: sitemaps are often ill-formed, and entities are never expanded.
_LOCATION = re.compile(
    r"<(?:(?!image:|video:)(?:\w{1,20}:)?loc|link)>\s{0,200}(?:<!\[CDATA\[\s{0,200})?([^<\s]{1,2000}?)(?:\]\]>|[\s<])"
    r"""|<link\s(?![^<>]{0,300}rel=.(?:self|enclosure))[^<>]{0,300}?href=["']([^<\s"']{1,2000})"""
)
_SITEMAP = re.compile(rb"<(?:\w{1,20}:)?(?:urlset|sitemapindex)\b|\A\s*https?://\S+\s*\n")
_NEWS_FEED = re.compile(rb"<(?:rss|feed)[\s>]")
_PRICE = re.compile(rb"<(?:\w{1,20}:)?price[\s>]")
_PLAIN_LINE = re.compile(r"^https?://\S{1,2000}", re.MULTILINE)


class Sitemap(NamedTuple):
    links: list[Link]
    sitemaps: list[str]
    is_cut: bool


def read_sitemap(response: Response) -> Sitemap:
    text = decode(response.body)
    found: Iterator[str]
    if text.lstrip()[:1] == "<":
        found = (_unescape_xml(match[1] or match[2]) for match in _LOCATION.finditer(text))
        found = iter(()) if re.search(r"<html\b", text[:2000], re.IGNORECASE) else found
    else:
        found = (match[0] for match in _PLAIN_LINE.finditer(text))
    urls = list(islice(found, MOST_ADDRESSES))
    is_cut = next(found, None) is not None
    if "sitemapindex" in text[:2000]:
        return Sitemap([], urls, is_cut)
    links = filter(None, map(describe, urls))
    return Sitemap([link._replace(place="sitemap") for link in links if link.priority], [], is_cut)


def _unescape_xml(text: str) -> str:
    """Unlike HTML, which would read "&copy=1" as a sign."""
    return re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), text)


def is_sitemap(response: Response) -> bool:
    """RSS or Atom with prices is a catalogue."""
    head = response.body[:2000]
    return bool(_SITEMAP.search(head) or (_NEWS_FEED.search(head) and not _PRICE.search(response.body)))


def subject(url: str) -> Literal["products", "reading", "anything"]:
    """Large shops name their sitemaps by content, and those of products run to hundreds of files."""
    # To WordPress, pages and products are "posts" too.
    name = url.partition("//")[2].partition("/")[2].lower().replace("sitemap-posts-", "")
    if re.search(r"cat(?:egor|alog|\b)|collection|kategori", name):
        return "anything"
    if re.search(r"produ[ck]t", name) and not re.search(r"image|video|tag", name):
        return "products"
    return "reading" if re.search(r"blog|post|news|article|image|video|author|users|tag", name) else "anything"
