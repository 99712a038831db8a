"""A page as the miner sees it: content objects, with the page's address and language."""

import re
from dataclasses import dataclass, field
from datetime import date
from urllib.parse import urljoin, urlsplit

from webominer.page.dom import Comment, Document, parse
from webominer.page.objects import ContentObject, Separator, TextObject
from webominer.page.sign_search import BREAK
from webominer.page.walk import walk

_DEEPEST = 505
_SAVED_FROM = re.compile(r"(?:saved from url=\(\d+\)|\burl: |Mirrored from )\s*(\S+)")
_FORMATTING = frozenset(("b", "i", "em", "strong", "mark", "font", "u", "sup", "sub", "bdi", "abbr"))
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff]")


@dataclass(slots=True)
class Content:
    document: Document
    objects: list[ContentObject]
    """The leaves, in page order."""
    separators: list[Separator]
    """The elements, in document order."""
    notable: list[Separator]
    """Those of them with a role or a tag that means something, such as links and headings: a shorter search."""
    url: str | None
    base: str | None
    """What relative addresses are resolved against."""
    language: str | None
    """As the page declares it, such as "de-AT"."""
    title: str | None
    day: date
    """The day on which the page was saved."""
    origin: str | None = field(init=False)
    limits_reached: dict[str, bool] = field(default_factory=dict)
    """A warning for each limit that the reading reached, and whether products may be missing because of it."""
    has_unshown_products: bool = False
    """Whether a script's state holds a list that goes on far past the cards, too far to be taken for this page."""
    _all_text: str | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        found = re.match(r"https?://[^/?#]+", self.base or "")
        self.origin = found[0] if found else None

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
        """Cut the cycles between the separators, which are of no use afterwards, so that they are freed at once."""
        root = self.root
        for separator in self.notable:
            del separator.link
        del root.parent
        root.tree.children.clear()
        root.tree.separators.clear()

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
    return content_of(parse(html), url)


def content_of(document: Document, url: str | None, day: date | None = None) -> Content:
    objects, separators, notable, depth = walk(document)
    url = url or address_of(document)
    title = document.select_one("title")
    content = Content(
        document,
        objects,
        separators,
        notable,
        url,
        _base(document, url),
        _language(document),
        " ".join(title.text.split()) or None if title is not None else None,
        day or date.today(),
    )
    if depth > _DEEPEST:
        content.limit_reached(f"elements nested more than {_DEEPEST} deep, which the parser flattens")
    return content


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
