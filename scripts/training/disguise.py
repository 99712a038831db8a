"""Real pages, as a stranger's shop would have them.

The features were written with the labelled pages in view, so they know those pages' class names and captions, and make
few errors there. A new shop has the same kinds of layout under other names. Hiding the names brings its errors back.
"""

import random
import re
import zlib
from dataclasses import replace

from training.corpus import LabelledPage
from webominer.miner.extraction import read_page
from webominer.miner.words import meanings
from webominer.page.dom import Document, Text, parse
from webominer.page.signs import SIGNS

_WORD = re.compile(r"[^\W\d_]{2,}")
_NAMES = re.compile(r"id|itemprop|itemtype|data-(?:test|qa|cy|auto|selenium|e2e|ui|role|price|hook|component|el).*")
_LONGEST_CAPTION = 70


def disguised(page: LabelledPage) -> LabelledPage | None:
    """None for a page whose products stand only in its scripts."""
    reading = read_page(page.html, page.label["url"])
    cards = reading.cards if page.kind == "list" else reading.cards[:1]
    prices = (card.chosen.get("price") for card in cards if card)
    if not all(cards) or any(price and not price.amount for price in prices):
        return None
    chance, document = random.Random(page.name), parse(page.html)
    for script in document.select("script, style"):
        script.extract()
    _hide_names(document, chance.choice((0.3, 0.6, 1.0)), page.name)
    _hide_captions(document, chance.choice((0.0, 0.3, 0.6)), page)
    for image in document.select("img[alt]") if chance.random() < 0.4 else ():
        del image.attrs["alt"]
    return replace(page, html=document.serialize().encode(), origin="disguised")


def _is_drawn(key: str, share: float) -> bool:
    """The same for equal keys, so that all the cards of a template lose the same things."""
    return zlib.crc32(key.encode(errors="replace")) % 100 < 100 * share


def _backwards(word: re.Match[str]) -> str:
    return word[0] if word[0] in SIGNS or f"{word[0]}." in SIGNS else word[0][::-1]


def _hide_names(document: Document, share: float, salt: str) -> None:
    """What hides an element stays, since the labels follow what is shown."""
    for element in document.select("body *"):
        if classes := (element.attr("class") or "").split():
            element.attrs["class"] = [
                _WORD.sub(_backwards, name) if _is_drawn(salt + name, share) and not _hides(name) else name
                for name in classes
            ]
        for name in filter(_NAMES.fullmatch, list(element.attrs)):
            if _is_drawn(salt + name, share):
                del element.attrs[name]


def _hides(name: str) -> bool:
    return bool(re.search("hid|none|sr-?only|screen", name, re.IGNORECASE))


def _hide_captions(document: Document, share: float, page: LabelledPage) -> None:
    named = (page.label, *page.label.get("products", ()))
    titles = " ".join(title for each in named for title in each.get("title", ()))
    for node in document.descendants if share else ():
        if isinstance(node, Text) and len(text := " ".join(node.data.split())) <= _LONGEST_CAPTION:
            meant = meanings(text)
            if meant and text not in titles and _is_drawn(page.name + min(meant), share):
                node.data = _WORD.sub(_backwards, node.data)
