"""Candidates for a card's title, with their features."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from urllib.parse import unquote

from webominer.miner.blocks.tables import column_of
from webominer.miner.candidates.card import Candidate, Card, agreement, leads_somewhere, words_of
from webominer.miner.model import Features, holding
from webominer.miner.words import meanings
from webominer.page import objects as flag
from webominer.page.content import join_texts
from webominer.page.objects import Separator, TextObject

POOLED = ("agrees with alt", "agrees with address", "length", "longest", "a label")

_FLAGS = {
    flag.HEADING: "heading",
    flag.BOLD: "bold",
    flag.BUTTON: "button",
    flag.HIDDEN: "hidden",
    flag.SCREEN_READER: "screen reader",
    flag.SMALL: "small",
    flag.DIALOG: "dialog",
}
_ANY_FLAG = sum(_FLAGS)
_HINTS = frozenset(
    "title clamp description brand category badge action sku rating stock seller price shipping muted bold".split()
)
_LABELS = frozenset(
    "cart action badge in_stock out_of_stock preorder no_price reviews stars sold seller shipping saving old "
    "price sku instalment member coupon with_tax ex_tax other_offers from".split()
)
TITLED = frozenset(("heading", "class:title"))
_FILE_NAME = re.compile(r"\S+\.(?:jpe?g|png|webp|gif)", re.IGNORECASE)
_MOST_CANDIDATES = 20
_SAMPLE = 10


def shared_texts(cards: Sequence[Card]) -> dict[str, float]:
    """For each text that several of the cards have, the share of the others that have it too."""
    sample = cards[:: max(1, len(cards) // _SAMPLE)]
    uses = Counter(text for card in sample for text in {leaf.text for _, leaf in _texts(card)})
    return {text: (count - 1) / max(len(sample), 5) for text, count in uses.items() if count > 1}


def _texts(card: Card) -> list[tuple[int, TextObject]]:
    is_name = card.layout.is_name
    return [(at, leaf) for at, leaf in enumerate(card.leaves, card.block.start) if is_name[at]]  # type: ignore[misc]


def _singles(card: Card, texts: list[tuple[int, TextObject]], uses: dict[str, float]) -> list[Candidate]:
    candidates = []
    row = card.block.element if card.block.element.tag == "tr" else None
    for rank, (at, leaf) in enumerate(texts):
        element = leaf.parent
        features = {"later": math.log(rank + 1), "said by other cards": uses.get(leaf.text, 0.0)}
        features["said by most cards"] = float(features["said by other cards"] >= 0.5)
        position = at - element.start if not element.classes and at - element.start < 3 else 0
        # Table cells have one path and often no class, so their place tells them apart.
        slot = (element.path, element.classes or element.parent.classes, position, row and column_of(element, row))
        candidates.append(Candidate(at, at + 1, element, slot, leaf.text, features))
    if candidates:
        max(candidates, key=lambda candidate: len(candidate.text)).features["longest"] = 1.0
    return candidates


def add_text_candidates(card: Card, uses: dict[str, float]) -> None:
    # What most cards of a group say alike is the template's, unless little else is said.
    found = _texts(card)
    own = [(at, leaf) for at, leaf in found if uses.get(leaf.text, 0.0) < 0.5]
    if not own or (len(own) < 3 and max(len(leaf.text) for _, leaf in own) < 20):
        own = [(at, leaf) for at, leaf in found if uses.get(leaf.text, 0.0) < 0.5 or not meanings(leaf.text) & _LABELS]
    singles = _singles(card, own[:_MOST_CANDIDATES], uses)
    candidates = singles + _joined(card, singles, uses)
    descriptions = list(_descriptions(card))
    alts = [words_of(text) for text, _, _ in descriptions]
    address = words_of(unquote(card.main_href or ""))
    best_agreement = 0.0
    for candidate in candidates:
        words = words_of(candidate.text)
        _add_markup(card, candidate)
        _add_wording(card, candidate)
        _add_agreement(candidate.features, words, alts, address)
        best_agreement = max(best_agreement, candidate.features.get("agrees with alt", 0.0))
    if card.images and any("is the main link" in each.features and each.start > card.images[0][0] for each in singles):
        for single in singles:
            if single.start < card.images[0][0] and not single.element.link:
                single.features["above the picture, with a linked name below"] = 1.0
    for first, second in pairwise(singles):
        if first.end == second.start and not TITLED.isdisjoint(first.features) and uses.get(first.text, 0) < 0.5:
            is_echoed = any(second.features.get(name, 0.0) > first.features.get(name, 0.0) for name in POOLED[:2])
            is_titled = not TITLED.isdisjoint(second.features)
            second.features["after a title"] = float(not (is_titled or is_echoed or "class:brand" in first.features))
            for whole in candidates if is_titled and uses.get(second.text, 0) < 0.5 else ():
                if (whole.start, whole.end) == (first.start, second.end):
                    whole.features["joins two titles"] = 1.0
    for text, at, element in descriptions[:2] if best_agreement < 0.8 else ():
        candidate = Candidate(at, at + 1, element, (element.path, "attribute"), text, {"an attribute": 1.0})
        _add_wording(card, candidate)
        _add_agreement(candidate.features, words_of(text), [], address)
        candidates.append(candidate)
    card.candidates["text"] = candidates


def _joined(card: Card, singles: list[Candidate], uses: dict[str, float]) -> list[Candidate]:
    """Names split over nodes: the whole text of a small element, such as a link around a brand and a model."""
    layout, joined = card.layout, []
    tried: set[Separator] = set()
    spans: set[tuple[int, int]] = set()
    for single in singles:
        element = single.element
        while element.depth > card.block.element.depth and element.end - element.start <= 12 and element not in tried:
            tried.add(element)
            span = element.start, element.end
            if element.end - element.start > 1 and span not in spans:
                if layout.amount_count(*span):
                    break
                shown = shown_parts(card, element)
                if len(shown) > 1 and _reads_as_one(card, element, shown):
                    spans.add(span)
                    _mark_parts(singles, element, shown)
                    features = _joined_features(card, element, shown, uses) | {"later": single.features["later"]}
                    joined.append(
                        Candidate(*span, element, (element.path, element.classes, ""), join_texts(shown), features)
                    )
            element = element.parent
    return joined


def shown_parts(card: Card, element: Separator) -> list[TextObject]:
    """An element's visible texts, without any badge in an element of its own."""
    unseen = (flag.HIDDEN | flag.SCREEN_READER) & ~element.flags
    parts = [
        x for x in card.layout.objects[element.start : element.end] if type(x) is TextObject and not x.flags & unseen
    ]
    return [x for x in parts if x.parent is element or len(x.text) > 20 or "badge" not in meanings(x.text)] or parts


def _mark_parts(singles: list[Candidate], whole: Separator, parts: list[TextObject]) -> None:
    features = {"part of a heading": 1.0} if whole.flags & flag.HEADING else {}
    if any(part.parent is whole for part in parts):
        features["part of a run of text" if whole.element.select_one("br") is None else "a line of several"] = 1.0
    for single in singles:
        if whole.start <= single.start < whole.end:
            single.features |= features


def _joined_features(card: Card, whole: Separator, parts: list[TextObject], uses: dict[str, float]) -> Features:
    facts = {
        "joined around own text": any(part.parent is whole for part in parts),
        "joined with a label": any(len(part.text) < 30 and meanings(part.text) & _LABELS for part in parts),
        "joined with a badge": any(part.parent is not whole and "badge" in card.hints(part.parent) for part in parts),
        "joined with a slogan": any(
            len(part.text.encode(errors="replace")) > 16 and uses.get(part.text, 0.0) >= 0.5 for part in parts
        ),
        "joined with a text before the link": not parts[0].parent.link and parts[-1].parent.link is not None,
        "joined from two links": len({card.hrefs.get(x.parent.link) for x in parts if x.parent.link}) > 1,
        "joined with a caption": any(part.text[-1] in ":%" for part in parts) or parts[0].text.endswith(("...", "…")),
    }
    return {"joined": 1.0} | holding(facts)


def _reads_as_one(card: Card, element: Separator, parts: list[TextObject]) -> bool:
    if len(parts) > 2 and card.layout.image_count(element.start, element.end):
        return False
    if len(parts) == 2 and len(parts[0].text) > 11 and parts[0].text[:12] == parts[1].text[:12]:
        return False  # One name twice, for narrow and wide screens.
    is_titled = element.link is element or bool(element.flags & flag.HEADING) or "title" in card.hints(element)
    return is_titled or len(parts) == 2 or any(part.parent is element for part in parts)


def _descriptions(card: Card) -> Iterator[tuple[str, int, Separator]]:
    """What the card's pictures and links say of themselves."""
    seen = {""}
    sources = [(image.parent, at, "alt") for at, image in card.images[:3]]
    sources += [(link, link.start, name) for link in list(card.hrefs)[:3] for name in ("title", "aria-label")]
    for element, at, name in sources:
        text = " ".join((element.element.attr(name) or "")[:500].split())
        if text not in seen and len(text) > 2 and not _FILE_NAME.fullmatch(text):
            seen.add(text)
            yield text, max(at, card.block.start), element


def _add_markup(card: Card, candidate: Candidate) -> None:
    features, element = candidate.features, candidate.element
    if flags := element.flags & ~card.block.element.flags & _ANY_FLAG:
        features.update({name: 1.0 for bit, name in _FLAGS.items() if flags & bit})
    link = element.link or card.layout.objects[candidate.start].parent.link
    if link and leads_somewhere(href := card.hrefs.get(link, "")):
        if href != card.main_href:
            features["in another link"] = 1.0
        elif link.end - link.start <= candidate.end - candidate.start + 1:
            features["is the main link"] = 1.0
            features["goes on past the link"] = float(candidate.end > link.end)
        else:
            features["in the main link"] = 1.0
    own, outer = card.hints_around(element)
    for hint in own & _HINTS:
        features[f"class:{hint}"] = 1.0
    for hint in outer & _HINTS:
        features[f"outer class:{hint}"] = 1.0
    if "title" in own and "product" in own:
        features["class:product title"] = 1.0


def _add_wording(card: Card, candidate: Candidate) -> None:
    candidate.features |= wording(candidate.text)
    if count := card.layout.amount_count(candidate.start, candidate.end):
        candidate.features["holds an amount"] = 1.0
        candidate.features["holds an amount that is said again"] = float(
            count < len(card.amounts) and len(candidate.text) > 60
        )


def wording(text: str) -> Features:
    word_count = len(words_of(text))
    features = {"length": math.log(min(len(text.encode(errors="replace")), 70) / 20)}
    if word_count <= 1:
        features["one word" if text.isalpha() else "a code"] = 1.0
    if len(text) > 130:
        features["very long"] = math.log(len(text) / 100)
    if word_count <= 7 and meanings(text) & _LABELS:
        features["a label"] = min(1.0, 2.5 / max(word_count, 1))
    elif "%" in text and not meanings(text).isdisjoint(("saving", "coupon")):
        features["names a reduction"] = 1.0
    if text[-1] in ".!?" and text[-2:] != "..":
        features["a sentence"] = 1.0
    if text[-1] == ":" or ": " in text[:20]:
        features["a caption"] = 1.0
    if not text[0].isalpha() or text[0].islower():
        features["no capital"] = 1.0
    if text.count(". ") > 1 or text.count(": ") > 1:
        features["several statements"] = 1.0
    return features


def _add_agreement(features: Features, words: Set[str], alts: Sequence[Set[str]], address: Set[str]) -> None:
    if alts and (best := max([agreement(words, alt) for alt in alts])):
        features["agrees with alt"] = best
    if shared := len(words & address):
        features["agrees with address"] = shared / (len(words) + 1)
