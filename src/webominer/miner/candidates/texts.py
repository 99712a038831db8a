"""Candidates for a card's title, with their features."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence, Set
from urllib.parse import unquote

from webominer.miner.blocks.tables import column_of
from webominer.miner.candidates.card import Candidate, Card, agreement, leads_somewhere, words_of
from webominer.miner.model import Features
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
_MOST_CANDIDATES = 30


def text_candidates(cards: Sequence[Card]) -> list[list[Candidate]]:
    """Each card's texts that may be its title, as yet with few features."""
    texts = [_texts(card) for card in cards]
    uses = Counter(text for found in texts for text in {leaf.text for _, leaf in found})
    # What most cards of a group say alike is the template's, unless little else is said.
    most = max(3, len(cards) // 2)
    candidates = []
    for card, found in zip(cards, texts, strict=True):
        own = [(at, leaf) for at, leaf in found if uses[leaf.text] <= most]
        if not own or (len(own) < 3 and max(len(leaf.text) for _, leaf in own) < 20):
            own = [(at, leaf) for at, leaf in found if uses[leaf.text] <= most or not meanings(leaf.text) & _LABELS]
        candidates.append(_singles(card, own[:_MOST_CANDIDATES], uses, len(cards)))
    return candidates


def _texts(card: Card) -> list[tuple[int, TextObject]]:
    is_name = card.layout.is_name
    return [(at, leaf) for at, leaf in enumerate(card.leaves, card.block.start) if is_name[at]]  # type: ignore[misc]


def _singles(card: Card, texts: list[tuple[int, TextObject]], uses: Counter[str], size: int) -> list[Candidate]:
    candidates = []
    row = card.block.element if card.block.element.tag == "tr" else None
    for rank, (at, leaf) in enumerate(texts):
        element = leaf.parent
        features = {"later": math.log(rank + 1), "said by other cards": (uses[leaf.text] - 1) / size}
        position = at - element.start if not element.classes and at - element.start < 3 else 0
        # Table cells have one path and often no class, so their place tells them apart.
        slot = (element.path, element.classes or element.parent.classes, position, row and column_of(element, row))
        candidates.append(Candidate(at, at + 1, element, slot, leaf.text, features))
    if candidates:
        max(candidates, key=lambda candidate: len(candidate.text)).features["longest"] = 1.0
    return candidates


def describe_texts(card: Card, singles: list[Candidate], hopeless: Set[Hashable]) -> None:
    """Give the card its title candidates in full, other than those in slots that are known to hold no title."""
    own_texts = {single.text for single in singles}
    singles = [single for single in singles if single.slot not in hopeless] or singles
    candidates = singles + _joined(card, singles, hopeless, own_texts)
    descriptions = list(_descriptions(card))
    alts = [words_of(text) for text, _, _ in descriptions]
    address = words_of(unquote(card.main_href or ""))
    best_agreement = 0.0
    for candidate in candidates:
        words = words_of(candidate.text)
        _add_markup(card, candidate)
        _add_wording(card, candidate, len(words))
        _add_agreement(candidate.features, words, alts, address)
        best_agreement = max(best_agreement, candidate.features.get("agrees with alt", 0.0))
    for text, at, element in descriptions[:2] if best_agreement < 0.8 else ():
        candidate = Candidate(at, at + 1, element, (element.path, "attribute"), text, {"an attribute": 1.0})
        _add_wording(card, candidate, len(words_of(text)))
        _add_agreement(candidate.features, words_of(text), [], address)
        candidates.append(candidate)
    card.candidates["text"] = candidates


def _joined(card: Card, singles: list[Candidate], hopeless: Set[Hashable], own_texts: Set[str]) -> list[Candidate]:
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
                parts = [leaf for leaf in layout.objects[element.start : element.end] if type(leaf) is TextObject]
                shown = [part for part in parts if not part.flags & ~element.flags & (flag.HIDDEN | flag.SCREEN_READER)]
                if len(shown) > 1 and _reads_as_one(card, element, shown):
                    spans.add(span)
                    _mark_parts(singles, element, shown)
                    if (slot := (element.path, element.classes, "joined")) not in hopeless:
                        features = _joined_features(card, element, shown, own_texts) | {
                            "later": single.features["later"]
                        }
                        joined.append(Candidate(*span, element, slot, join_texts(shown), features))
            element = element.parent
    return joined


def _mark_parts(singles: list[Candidate], whole: Separator, parts: list[TextObject]) -> None:
    for single in singles:
        if whole.start <= single.start < whole.end:
            if whole.flags & flag.HEADING:
                single.features["part of a heading"] = 1.0
            if any(part.parent is whole for part in parts):
                single.features["part of a run of text"] = 1.0


def _joined_features(card: Card, whole: Separator, parts: list[TextObject], own_texts: Set[str]) -> Features:
    features = {"joined": 1.0, "parts": math.log(len(parts) - 1)}
    if any(part.parent is whole for part in parts):
        features["joined around own text"] = 1.0
    if any(len(part.text) < 30 and meanings(part.text) & _LABELS for part in parts):
        features["joined with a label"] = 1.0
    if any(part.parent is not whole and "badge" in card.hints(part.parent) for part in parts):
        features["joined with a badge"] = 1.0
    if any(len(part.text) > 16 and part.text not in own_texts for part in parts):
        features["joined with a slogan"] = 1.0
    return features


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
        if text not in seen and len(text) > 2:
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
        else:
            features["in the main link"] = 1.0
    own, outer = card.hints_around(element)
    for hint in own & _HINTS:
        features[f"class:{hint}"] = 1.0
    for hint in outer & _HINTS:
        features[f"outer class:{hint}"] = 1.0
    if "title" in own and "product" in own:
        features["class:product title"] = 1.0
    if element.tag == "li" and element is not card.block.element:
        features["list item"] = 1.0


def _add_wording(card: Card, candidate: Candidate, word_count: int) -> None:
    features, text = candidate.features, candidate.text
    features["length"] = math.log(min(len(text.encode(errors="replace")), 70) / 20)
    if word_count <= 1:
        features["one word" if text.isalpha() else "a code"] = 1.0
    if len(text) > 130:
        features["very long"] = math.log(len(text) / 100)
    if word_count <= 7 and meanings(text) & _LABELS:
        features["a label"] = min(1.0, 2.5 / max(word_count, 1))
    if text[-1] in ".!?" and text[-2:] != "..":
        features["a sentence"] = 1.0
    if text[-1] == ":" or ": " in text[:20]:
        features["a caption"] = 1.0
    if not text[0].isalpha() or text[0].islower():
        features["no capital"] = 1.0
    if card.layout.amount_count(candidate.start, candidate.end):
        features["holds an amount"] = 1.0


def _add_agreement(features: Features, words: Set[str], alts: Sequence[Set[str]], address: Set[str]) -> None:
    if alts and (best := max([agreement(words, alt) for alt in alts])):
        features["agrees with alt"] = best
        if best > 0.95:
            features["equals alt"] = 1.0
    if shared := len(words & address):
        features["agrees with address"] = shared / (len(words) + 1)
        features["words in address"] = math.log(1 + shared)
