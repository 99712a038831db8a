"""Names in two parts, such as a product line above the kind of product.

Either part alone may not name the product, and both together nearly always do. So where two neighbouring texts belong
together and score about the same, the title is both.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

from webominer.miner.candidates.card import Candidate, Card, words_of
from webominer.miner.candidates.scoring import best
from webominer.miner.candidates.texts import TITLED

TWO_PARTS = "two texts that score alike"
_CLOSE = 2.5
_MOST_WORDS = 4
"""Of the part that scores less. A longer one is a description."""
_LINKED = frozenset(("is the main link", "in the main link"))
_NO_PART = frozenset(("an attribute", "a label", "a caption", "hidden", "screen reader", "holds an amount", "button"))
_NO_PART |= {"in another link", "class:brand", "class:sku"}


def join_close_rivals(cards: Sequence[Card]) -> None:
    """Add the joined title, as the best candidate, to each card of such a template. The titles must be scored."""
    templates: dict[tuple[Hashable, Hashable], list[tuple[Card, Candidate, Candidate]]] = defaultdict(list)
    titles = {card: title for card in cards if (title := best(card, "title"))}
    for card, title in titles.items():
        if pair := _rivals(card, title):
            templates[pair[0].slot, pair[1].slot].append((card, *pair))
    parted = [card for card, title in titles.items() if "joined" not in title.features]
    for slot, members in templates.items():
        margin = fmean(abs(first.scores["title"] - second.scores["title"]) for _, first, second in members)
        # A model number alone tells a shopper nothing, however plainly it is the heading. A word after it is a colour.
        are_named = fmean(_is_a_code(first) and second.text.count(" ") > 1 for _, first, second in members)
        belong = fmean(_belong_together(*member) for member in members)
        alike = sum(any(x.slot == slot[0] for x in card.candidates["text"]) for card in parted)
        if margin < _CLOSE * (belong + 4 * are_named) and 2 * len(members) > alike:
            for card, first, second in members:
                better = max(first, second, key=lambda each: each.scores["title"])
                features, scores = better.features | {TWO_PARTS: 1.0}, {"title": better.scores["title"] + _CLOSE}
                text = f"{first.text} {second.text}"
                card.candidates["text"].append(
                    Candidate(first.start, second.end, first.element, slot, text, features, scores=scores)
                )


def _belong_together(card: Card, first: Candidate, second: Candidate) -> bool:
    """Without one of these signs, a text beside the name is as often a slogan, a series or a colour."""
    if any(all(signs & each.features.keys() for each in (first, second)) for signs in (_LINKED, TITLED)):
        return True
    alt = card.images[0][1].parent.element.attr("alt") if card.images else None
    return words_of(first.text) | words_of(second.text) <= words_of(alt or "")


def _rivals(card: Card, title: Candidate) -> tuple[Candidate, Candidate] | None:
    """The best title and the better of its neighbours, in page order."""
    if not _NO_PART.isdisjoint(title.features):
        return None
    parts = [x for x in card.candidates["text"] if x.end - x.start == 1 and _NO_PART.isdisjoint(x.features)]
    # A code after a name is a model. One before it is the shop's number.
    beside = [x for x in parts if x.end == title.start and not _is_a_code(x)]
    beside += [x for x in parts if x.start == title.end == title.start + 1]
    beside = [each for each in beside if _completes(each.text, title)]
    other = max(beside, key=lambda each: each.scores["title"], default=None)
    return None if other is None else (other, title) if other.start < title.start else (title, other)


def _is_a_code(part: Candidate) -> bool:
    return " " not in part.text and part.text.isascii() and any(map(str.isdigit, part.text))


def _completes(text: str, title: Candidate) -> bool:
    short, long = sorted((words := words_of(text), words_of(title.text)), key=len)
    return (len(words) <= _MOST_WORDS or _is_a_code(title)) and not short <= long and text[0] != "("
