"""Candidates for a card's image, with their features."""

import math
from collections import Counter
from collections.abc import Sequence

from webominer.miner.candidates.card import Candidate, Card, agreement, words_of
from webominer.page import objects as flag
from webominer.page.images import image_kind, image_url

_MOST_CANDIDATES = 5
_HINTS = frozenset(("badge", "brand", "category", "rating", "action", "product", "seller"))


def add_image_candidates(cards: Sequence[Card], titles: Sequence[Candidate | None]) -> None:
    for card, title in zip(cards, titles, strict=True):
        card.candidates["image"] = _candidates(card, title)
    uses = Counter(text for card in cards for text in {candidate.text for candidate in card.candidates["image"]})
    for card in cards:
        for candidate in card.candidates["image"]:
            if uses[candidate.text] > 1:
                candidate.features["in other cards"] = 1.0
                candidate.features["share of cards"] = uses[candidate.text] / len(cards)


def _candidates(card: Card, title: Candidate | None) -> list[Candidate]:
    candidates: list[Candidate] = []
    title_words = words_of(title.text) if title and len(card.images) > 1 else frozenset()
    for at, image in card.images[: 3 * _MOST_CANDIDATES]:
        address = image_url(image, card.layout.content)
        if address is None:
            continue
        element = image.parent
        features = {"bias": 1.0, "later": math.log(len(candidates) + 1), image_kind(image): 1.0}
        if element.link and card.hrefs[element.link] == card.main_href:
            features["in the main link"] = 1.0
        if title_words:
            features["alt agrees with title"] = agreement(words_of(element.element.attr("alt") or ""), title_words)
        if address.partition("?")[0].lower().endswith((".svg", ".gif")):
            features["a drawing"] = 1.0
        if image.flags & ~card.block.element.flags & flag.HIDDEN:
            features["hidden"] = 1.0
        for hint in card.hints_around(element)[0] & _HINTS:
            features[f"class:{hint}"] = 1.0
        candidates.append(Candidate(at, at + 1, element, (element.path, element.classes), address, features))
        is_plainly_it = "photo" in features and features.get("alt agrees with title", 0.0) > 0.9
        if is_plainly_it or len(candidates) == _MOST_CANDIDATES:
            break
    return candidates
