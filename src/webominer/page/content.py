"""A page as the miner sees it: content objects, with the page's address and language."""

import re
from datetime import date
from typing import Self
from urllib.parse import urljoin, urlsplit

from webominer.page.dom import Comment, Document, parse
from webominer.page.objects import ContentObject, Separator, TextObject
from webominer.page.sign_search import BREAK
from webominer.page.walk import walk

_DEEPEST = 505
_SAVED_FROM = re.compile(r"(?:saved from url=\(\d+\)|\burl: |Mirrored from )\s*(\S+)")
_FORMATTING = frozenset(("b", "i", "em", "strong", "mark", "font", "u", "sup", "sub", "bdi", "abbr"))
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff]")


class Content:
    def __init__(self, document: Document, url: str | None, day: date | None = None) -> None:
        """It has no objects until `walk` is called."""
        self.document = document
        self.url = url or address_of(document)
        self.day = day or date.today()
        """The day on which the page was saved."""
        self.base = _base(document, self.url)
        """What relative addresses are resolved against."""
        self.origin = found[0] if (found := re.match(r"https?://[^/?#]+", self.base or "")) else None
        self.language = _language(document)
        """As the page declares it, such as "de-AT"."""
        title = document.select_one("title")
        self.title = " ".join(title.text.split()) or None if title is not None else None
        self.objects: list[ContentObject] = []
        """The leaves, in page order."""
        self.separators: list[Separator] = []
        """The elements, in document order."""
        self.notable: list[Separator] = []
        """Those of them with a role or a tag that means something, such as links and headings: a shorter search."""
        self.limits_reached: dict[str, bool] = {}
        """A warning for each limit that the reading reached, and whether products may be missing because of it."""
        self.has_unshown_products = False
        """Whether a script's state holds a list that goes on far past the cards, too far to be taken for this page."""
        self._all_text: str | None = None

    def walk(self) -> Self:
        """Make the objects from the document as it is now."""
        self.objects, self.separators, self.notable, depth = walk(self.document)
        self._all_text = None
        if depth > _DEEPEST:
            self.limit_reached(f"elements nested more than {_DEEPEST} deep, which the parser flattens")
        return self

    @property
    def all_text(self) -> str:
        """Every text of the page, with a `BREAK` around each content object."""
        if self._all_text is None:
            texts = [leaf.text if type(leaf) is TextObject else "" for leaf in self.objects]
            self._all_text = BREAK + BREAK.join(texts) + BREAK
        return self._all_text

    @property
    def root(self) -> Separator:
        return self.separators[0]

    def absolute(self, href: str | None) -> str | None:
        """The web address that a link leads to; None for scripts, fragments and other schemes."""
        href = (href or "").strip()
        if not href or href[0] == "#":
            return None
        if href.startswith(("https://", "http://")):
            return href
        if href[0] == "/" and self.origin and "/." not in href and href.isprintable():
            if href[1:2] != "/":
                return self.origin + href
            if href[2:3].isalnum() and "[" not in href and "]" not in href:
                return self.origin.partition("//")[0] + href
        try:
            address = urljoin(self.base or "", href) if self.base or not href.startswith("//") else f"https:{href}"
            scheme = urlsplit(address).scheme
        except ValueError:
            return None
        return address if scheme in ("http", "https", "") or (address.startswith("file:") and self.base) else None

    def limit_reached(self, what: str, *, loses_products: bool = True) -> None:
        """Record that a part of the page was passed over. `what` completes the words "The page has"."""
        result = "Some products may be missing" if loses_products else "The rest were not read"
        self.limits_reached[f"The page has {what}. {result}."] = loses_products

    def release(self) -> None:
        """Drop the objects. Cutting the cycles between the separators lets them be freed at once."""
        root = self.root
        for separator in self.notable:
            del separator.link
        del root.parent
        root.tree.children.clear()
        root.tree.separators.clear()
        self.objects, self.notable, self._all_text = [], [], None

    def select(self, selector: str) -> list[Separator]:
        """The elements that a CSS selector matches. Only the branches that lead to one are visited."""
        matched = set(self.document.select(selector))
        holders = {box for element in matched for box in element.ancestors}
        found, at = [], 0
        while matched and at < len(self.separators):
            box = self.separators[at]
            if box.element in matched:
                found.append(box)
            at = at + 1 if box.element in holders else box.index_end
        return found

    def around(self, first: int, last: int) -> Separator:
        """The smallest element that holds both objects."""
        separator = self.objects[first].parent
        while separator.end <= last:
            separator = separator.parent
        return separator

    def text(self, separator: Separator) -> str:
        return join_texts([leaf for leaf in self.objects[separator.start : separator.end] if type(leaf) is TextObject])


def join_texts(texts: list[TextObject]) -> str:
    """Texts as they read. Style sheets often put adjacent spans on lines of their own, so those get a space."""
    if len(texts) == 1:
        return texts[0].text
    parts: list[str] = []
    for position, text in enumerate(texts):
        if position and (text.spaced or not _runs_on(texts[position - 1], text)):
            parts.append(" ")
        parts.append(text.text)
    return "".join(parts)


def _runs_on(left: TextObject, right: TextObject) -> bool:
    if left.parent.parent is right.parent:
        inner = left.parent
    elif right.parent.parent is left.parent:
        inner = right.parent
    else:
        return False
    if inner.tag in _FORMATTING:
        return not (left.text[-1].islower() and right.text[0].isupper())
    return inner.tag == "span" and (right.text[0] in "®™,.)" or bool(_UNSPACED_SCRIPT.match(right.text)))


def read_content(html: bytes | str, url: str | None = None) -> Content:
    return Content(parse(html), url).walk()


def address_of(document: Document) -> str | None:
    """Where a saved page says that it came from. A browser's note is exact, so it goes before the page's own."""
    nodes = [*document, *(document.root or ())]
    notes = [found[1] for node in nodes if isinstance(node, Comment) and (found := _SAVED_FROM.search(node.data))]
    claims = [
        element.attr(attribute) or ""
        for selector, attribute in (("link[rel~=canonical i]", "href"), ('meta[property="og:url" i]', "content"))
        if (element := document.select_one(selector)) is not None
    ]
    for address in map(str.strip, (*notes, *claims)):
        address = f"https:{address}" if address.startswith("//") else address
        if re.match(r"https?://[^/\s\[\]]+(?:/|$|\?)", address, re.IGNORECASE):
            return address
    return None


def _base(document: Document, url: str | None) -> str | None:
    href = next((href for element in document.select("base") if (href := element.attr("href"))), None)
    try:
        base = urljoin(url or "", href.strip()) if href else url
    except ValueError:
        return url
    return base if base and base.lower().startswith(("http://", "https://")) else url


def _language(document: Document) -> str | None:
    root = document.root
    declared = root is not None and (root.attr("lang") or root.attr("xml:lang"))
    if not declared:
        meta = document.select_one('head > meta[http-equiv="content-language" i], head > meta[property="og:locale"]')
        declared = meta is not None and meta.attr("content")
    found = re.match(r"\s*([A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*)", declared or "")
    return found[1].replace("_", "-") if found else None
