"""Candidates for the name of a page's subject, with their features."""

import math
import re
from bisect import bisect_left
from urllib.parse import unquote

from webominer.miner.blocks.hints import hints_of, names_of
from webominer.miner.blocks.layout import Layout
from webominer.miner.candidates.card import Candidate, agreement, words_of
from webominer.miner.candidates.texts import wording
from webominer.miner.model import Features
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.content import join_texts
from webominer.page.embedded import EmbeddedData
from webominer.page.objects import ImageObject, Separator, TextObject

_UNSEEN = flag.HIDDEN | flag.SCREEN_READER | flag.DIALOG | flag.NOSCRIPT
_FLAGS = {_UNSEEN: "hidden", flag.BOLD: "bold", flag.BUTTON: "button", flag.HEADER | flag.ASIDE: "beside the body"}
_FLAGS |= {flag.NAVIGATION | flag.FOOT | flag.OPTION: "in a menu"}
_HINTS = frozenset(("title", "product", "brand", "description", "menu", "promotion", "large"))
_TRAIL = re.compile(r"crumb|path|trail|ariane", re.IGNORECASE)
_TITLE_PARTS = re.compile(r" [-–—»·•] |\s*[|｜]\s*|:+ ")
_MOST_LEAVES = 12
_MOST = 30


class PageNames:
    """What the page's title, tags, data, address and pictures call it."""

    def __init__(self, layout: Layout, data: EmbeddedData, is_thorough: bool) -> None:
        content, meta = layout.content, data.meta
        self.titles = [text for text in (content.title, meta.get("og:title"), meta.get("twitter:title")) if text]
        self.marked = [item.product for item in data.marked[:12] if not item.is_nested and item.product.title]
        self.words = frozenset[str]().union(*map(words_of, self.titles))
        host, _, path = (content.url or "").partition("//")[2].partition("/")
        self.shop, self.address = f"{host} {meta.get('og:site_name', '')}".lower(), words_of(unquote(path))
        # A title is the name with the shop, a category or a slogan on either side.
        parts = [_TITLE_PARTS.split(title)[:6] for title in self.titles]
        self.runs = {
            words_of(" ".join(each[a:b])) for each in parts for a in (0, 1) for b in range(a + 1, len(each) + 1)
        }
        self.longest = words_of(max((part for each in parts for part in each), key=len, default=""))
        images = [leaf for leaf in layout.objects if type(leaf) is ImageObject][:150] if is_thorough else []
        self.alts = {words_of(leaf.parent.element.attr("alt") or "") for leaf in images}

    def agreement(self, text: str) -> Features:
        words = words_of(text)
        return {
            "in the page's title": len(words & self.words) / (len(words) or 1),
            "covers the page's title": len(words & self.longest) / (len(self.longest) or 1),
            "agrees with the page's title": max((agreement(words, run) for run in self.runs), default=0.0),
            "agrees with the data": max((agreement(words, words_of(x.title or "")) for x in self.marked), default=0.0),
            "agrees with alt": max((agreement(words, alt) for alt in self.alts if words & alt), default=0.0),
            "agrees with address": len(words & self.address) / (len(words) + 1),
            "the shop's name": float(self.is_shop(text)),
        }

    def is_shop(self, text: str) -> bool:
        return text.lower() in self.shop or text.lower().replace(" ", "") in self.shop


def heading_candidates(layout: Layout, data: EmbeddedData, in_card: bytearray, is_thorough: bool) -> list[Candidate]:
    """Headings, and if `is_thorough` any text that the page's other names repeat or that is classed as a product's."""
    names = PageNames(layout, data, is_thorough)
    headings = [x for x in layout.content.notable if x.flags & flag.HEADING and not x.parent.flags & flag.HEADING]
    headings = [each for each in headings if each.end > each.start]
    free = [each for each in headings if each.tag != "h1" and not in_card[each.start] and not each.link]
    first = [each for each in headings if each.tag == "h1"][:_MOST]
    elements = [*first, *sorted(free, key=lambda each: each.tag)[: _MOST if is_thorough else 3]]
    elements += _echoes(layout, names, in_card)[:_MOST] if is_thorough else []
    starts = [amount.start for amount in layout.amounts if amount.value]
    candidates = []
    for element in dict.fromkeys(elements):
        if element.end - element.start <= _MOST_LEAVES and (text := _text(layout, element, names)):
            features = names.agreement(text) | wording(text) | _markup(layout, element)
            following = bisect_left(starts, element.start)
            gaps = [abs(start - element.start) for start in starts[max(0, following - 1) : following + 1]]
            features["far from an amount"] = math.log(min([*gaps, 150]) / 10 + 1)
            features["in a card"] = float(in_card[element.start])
            features["one of several h1"] = float(element.tag == "h1" and len(first) > 1)
            candidates.append(Candidate(element.start, element.end, element, None, text, features))
    shown_names = {each.text for each in candidates if each.element.tag == "h1"}
    for product in (each for each in names.marked[:1] if each.title not in shown_names):
        # Scripts draw the heading. The offer is then around the data's price, if the page shows it.
        shown = (layout.objects[each.start].parent for each in layout.amounts if each.value == product.price)
        element = next((each for each in shown if not in_card[each.start]), layout.content.root)
        parts = _TITLE_PARTS.split(name := product.title or "")
        name = name.removesuffix(parts[-1]).rstrip(" -–—|:") if len(parts) > 1 and names.is_shop(parts[-1]) else name
        candidates.append(Candidate(element.start, element.start, element, None, name, {"only in the data": 1.0}))
    return candidates


def _markup(layout: Layout, element: Separator) -> Features:
    features = {name: 1.0 for bits, name in _FLAGS.items() if element.flags & bits}
    kind = element.tag if element.tag in ("h1", "h2") else "heading" if element.flags & flag.HEADING else "plain"
    features[kind] = 1.0
    for prefix, each in (("class", element), ("outer class", element.parent)):
        hints = hints_of(f"{names_of(each.element, each.classes)} {each.element.attr('id') or ''}")
        features |= {f"{prefix}:{hint}": 1.0 for hint in hints & _HINTS}
    outer = (element, element.parent, element.parent.parent, element.parent.parent.parent)
    if any(_TRAIL.search(f"{each.classes} {each.element.attr('id')}") for each in outer) or element.tag == "li":
        features["in a trail"] = 1.0
    links = {leaf.parent.link for leaf in layout.objects[element.start : element.end]}
    link = links.pop() if len(links) == 1 else None
    if link and layout.content.absolute(link.element.attr("href")) not in (None, layout.content.url):
        features["in another link"] = 1.0
    if not meanings(layout.content.text(element)[:40]).isdisjoint(("description", "specifications", "related")):
        features["names a section"] = 1.0
    return features


def _text(layout: Layout, element: Separator, names: PageNames) -> str:
    """Without a caption, badge or price that the page's other names for it lack."""
    unseen = _UNSEEN & ~element.flags
    texts = [
        leaf
        for at, leaf in enumerate(layout.objects[element.start : element.end], element.start)
        if type(leaf) is TextObject and not leaf.flags & unseen
        if not layout.is_money[at] or element.end - element.start == 1
    ]
    if len(texts) > 1:
        echoed = [text for text in texts if not names.words.isdisjoint(words_of(text.text))]
        if sum(len(text.text) for text in echoed) > 0.35 * sum(len(text.text) for text in texts):
            texts = texts[texts.index(echoed[0]) : texts.index(echoed[-1]) + 1]
    return join_texts(texts)[:500] if texts else ""


def _echoes(layout: Layout, names: PageNames, in_card: bytearray) -> list[Separator]:
    said = " ".join((*names.titles, *(product.title or "" for product in names.marked))).lower()
    found = []
    for at, leaf in enumerate(layout.objects):
        if layout.is_name[at] and type(leaf) is TextObject and not in_card[at] and 4 < len(leaf.text) < 250:
            element = leaf.parent
            if not leaf.flags & (flag.HEADING | flag.NAVIGATION | flag.FOOT) and not element.link:
                is_classed = hints_of(element.classes or element.parent.classes) >= {"title", "product"}
                is_echo = is_classed or leaf.text[:40].lower() in said
                if is_echo or (len(leaf.text) > 11 and words_of(leaf.text[:80]) in names.alts):
                    found.append(element)
    return found
