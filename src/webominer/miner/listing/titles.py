"""A card's whole name, where the one on show is cut short or is a bare code."""

import re

from webominer.miner.candidates.card import Candidate, Card
from webominer.miner.words import meanings
from webominer.page.objects import TextObject

_ELLIPSIS = re.compile(r" ?(?:\.{2,}|…)$")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u00ad\ufeff]")


def whole_title(card: Card, title: Candidate) -> str:
    text = _linked_name(card, title) or _without_price(card, title)
    if cut := _ELLIPSIS.search(text, max(0, len(text) - 6)):
        beginning = text[: cut.start()].casefold()
        whole = [other for other in _other_names(card, title) if other.casefold().startswith(beginning[:-1])]
        whole = [other for other in whole if len(other) > len(beginning) and not _ELLIPSIS.search(other[-6:])]
        text = whole[0] if whole else text
    return _INVISIBLE.sub("", text).strip()


def _linked_name(card: Card, title: Candidate) -> str | None:
    """A link's text that the picture's tooltip repeats beats the picture's description and a heading above it."""
    if not card.images:
        return None
    at, image = card.images[0]
    if "an attribute" not in title.features and (title.element.link or title.start > at):
        return None
    tooltip = " ".join((image.parent.element.attr("title") or "").split())
    if not tooltip or ("an attribute" not in title.features and tooltip in title.text):
        return None
    links = (leaf.parent.link for leaf in card.leaves if type(leaf) is TextObject and leaf.text == tooltip)
    is_linked = any(link and card.hrefs.get(link, "") == card.main_href for link in links)
    return tooltip if is_linked and meanings(tooltip).isdisjoint(("cart", "action")) else None


def _without_price(card: Card, title: Candidate) -> str:
    """A name and its price may be one text."""
    price = card.chosen.get("price")
    if (
        price
        and price.amount
        and len(card.amounts) == 1
        and title.start == price.start
        and "an attribute" not in title.features
    ):
        name = max(price.amount.before, price.amount.after, key=len).strip(" -–—:|,@")
        return name or title.text
    return title.text


def _other_names(card: Card, title: Candidate) -> list[str]:
    elements = [title.element, title.element.parent, *card.hrefs, *(image.parent for _, image in card.images)]
    names = [
        " ".join(name.split())
        for separator in elements
        for attribute in ("title", "alt", "aria-label", "data-title", "data-name")
        if (name := separator.element.attr(attribute))
    ]
    return names + [leaf.text for leaf in card.leaves if type(leaf) is TextObject]
