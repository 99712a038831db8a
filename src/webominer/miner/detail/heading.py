"""The element that names a page's subject."""

import re
from dataclasses import dataclass

from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import words_of
from webominer.page import objects as flag
from webominer.page.content import join_texts
from webominer.page.embedded import EmbeddedData
from webominer.page.objects import Separator, TextObject

_UNSEEN = flag.HIDDEN | flag.SCREEN_READER | flag.DIALOG | flag.NOSCRIPT
_AROUND = flag.NAVIGATION | flag.FOOT | flag.OPTION
_TITLE_CLASS = re.compile(r"title|name|heading", re.IGNORECASE)
_TRAIL = re.compile(r"crumb|path|trail", re.IGNORECASE)
_MOST_LEAVES = 12
_MOST_CANDIDATES = 60
_LEAST_SCORE = 1.5


@dataclass(slots=True)
class Heading:
    element: Separator
    text: str
    agreement: float
    """From 0 to 1: how well it agrees with what the page's title and data call the page."""


def find_heading(layout: Layout, data: EmbeddedData, must_be_a_heading: bool) -> Heading | None:
    marked = [item.product.title for item in data.marked[:1] if not item.is_nested]
    names = [set(words_of(name)) for name in (layout.content.title, data.meta.get("og:title"), *marked) if name]
    headings = [each for each in layout.content.notable if each.flags & flag.HEADING]
    best = _best(layout, [each for each in headings if each.tag == "h1"], names)
    if best is None or best[0] < 3:
        lesser = [each for each in headings if each.tag in ("h2", "h3") and not each.link]
        best = max(filter(None, (best, _best(layout, lesser, names))), key=lambda pair: pair[0], default=None)
    if (best is None or best[0] < _LEAST_SCORE) and not must_be_a_heading:
        best = _best(layout, _echoes(layout, names), names)
    return best[1] if best and best[0] >= _LEAST_SCORE else None


def _best(layout: Layout, elements: list[Separator], names: list[set[str]]) -> tuple[float, Heading] | None:
    scored = []
    for element in elements[:_MOST_CANDIDATES]:
        text = _text(layout, element, names) if element.end - element.start <= _MOST_LEAVES else ""
        if text and not element.flags & _AROUND:
            heading = Heading(element, text, _agreement(set(words_of(text)), names))
            score = 3 * heading.agreement + 1.5 * (element.tag == "h1") + 0.5 * bool(element.flags & flag.BOLD)
            score += 0.3 * bool(_TITLE_CLASS.search(element.classes) or element.element.attr("itemprop") == "name")
            score += 0.4 * bool(layout.amount_count(element.start, min(element.end + 30, len(layout.objects))))
            score -= 1.5 * bool(element.flags & _UNSEEN) + 0.5 * bool(element.flags & flag.HEADER)
            score -= 1.2 * _leads_away(layout, element)
            scored.append((score, heading))
    return max(scored, key=lambda pair: pair[0], default=None)


def _agreement(words: set[str], names: list[set[str]]) -> float:
    """Mostly how much of the heading a name holds, since a page's title adds the shop and a slogan."""
    shares = (0.75 * len(words & name) / len(words) + 0.25 * len(words & name) / len(name) for name in names if name)
    return max(shares, default=0.0) if words else 0.0


def _text(layout: Layout, element: Separator, names: list[set[str]]) -> str:
    """Without a caption, badge or price that the page's other names for it lack."""
    unseen = _UNSEEN & ~element.flags
    texts = [
        leaf
        for at, leaf in enumerate(layout.objects[element.start : element.end], element.start)
        if type(leaf) is TextObject and not leaf.flags & unseen
        if not layout.is_money[at] or element.end - element.start == 1
    ]
    if len(texts) > 1:
        echoed = [text for text in texts if names and not names[0].isdisjoint(words_of(text.text))]
        if sum(len(text.text) for text in echoed) > 0.35 * sum(len(text.text) for text in texts):
            texts = texts[texts.index(echoed[0]) : texts.index(echoed[-1]) + 1]
    return join_texts(texts)[:500] if texts else ""


def _leads_away(layout: Layout, element: Separator) -> bool:
    links = {leaf.parent.link for leaf in layout.objects[element.start : element.end]}
    link = links.pop() if len(links) == 1 else None
    return link is not None and layout.content.absolute(link.element.attr("href")) not in (None, layout.content.url)


def _echoes(layout: Layout, names: list[set[str]]) -> list[Separator]:
    """On a page without headings, the plain texts that its title repeats."""
    title = (layout.content.title or "").lower()
    return [
        leaf.parent
        for leaf in layout.objects
        if type(leaf) is TextObject and len(leaf.text) > 5 and not leaf.parent.link and leaf.text.lower() in title
        if not _TRAIL.search(leaf.parent.classes + leaf.parent.parent.classes + leaf.parent.parent.parent.classes)
    ]
