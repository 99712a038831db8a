"""Names in two parts, such as a product line above the kind of product.

Either part alone may not name the product, and both together nearly always do. So where two neighbouring texts in a
card's link score about the same, the title is both.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

from webominer.miner.candidates.card import Candidate, Card, words_of
from webominer.miner.candidates.scoring import best

TWO_PARTS = "two texts that score alike"
_CLOSE = 2.5
_MOST_WORDS = 4
"""Of the part that scores less. A longer one is a description."""
_LINKED = frozenset(("is the main link", "in the main link"))
_NO_PART = frozenset(("an attribute", "a label", "a caption", "hidden", "screen reader", "holds an amount", "button"))
_NO_PART |= {"in another link", "class:brand", "class:sku"}


def join_close_rivals(cards: Sequence[Card]) -> None:
    """Add the joined title, as the best candidate, to each card of such a template. The titles must be scored."""
    templates: dict[Hashable, list[tuple[Card, Candidate, Candidate]]] = defaultdict(list)
    for card in cards:
        if pair := _rivals(card):
            templates[pair[0].slot, pair[1].slot].append((card, *pair))
    for slot, members in templates.items():
        margin = fmean(abs(first.scores["title"] - second.scores["title"]) for _, first, second in members)
        # A model number alone tells a shopper nothing, however plainly it is the heading. A word after it is a colour.
        are_named = fmean(_is_a_code(first) and second.text.count(" ") > 1 for _, first, second in members)
        # Outside the link, a text beside the name is as often a slogan, a series or a colour.
        are_linked = fmean(all(_LINKED & x.features.keys() for x in pair) for _, *pair in members)
        if margin < _CLOSE * (are_linked + 4 * are_named) and 2 * len(members) > len(cards):
            for card, first, second in members:
                better = max(first, second, key=lambda each: each.scores["title"])
                features, scores = better.features | {TWO_PARTS: 1.0}, {"title": better.scores["title"] + _CLOSE}
                text = f"{first.text} {second.text}"
                card.candidates["text"].append(
                    Candidate(first.start, second.end, first.element, slot, text, features, scores=scores)
                )


def _rivals(card: Card) -> tuple[Candidate, Candidate] | None:
    """The best title and the better of its neighbours, in page order."""
    title = best(card, "title")
    parts = [x for x in card.candidates["text"] if x.end - x.start == 1 and _NO_PART.isdisjoint(x.features)]
    if title is None or title not in parts:
        return None
    # A code after a name is a model. One before it is the shop's number.
    beside = [x for x in parts if x.start == title.end or (x.end == title.start and not _is_a_code(x))]
    beside = [each for each in beside if _completes(each.text, title)]
    other = max(beside, key=lambda each: each.scores["title"], default=None)
    return None if other is None else (other, title) if other.start < title.start else (title, other)


def _is_a_code(part: Candidate) -> bool:
    return " " not in part.text and part.text.isascii() and any(map(str.isdigit, part.text))


def _completes(text: str, title: Candidate) -> bool:
    short, long = sorted((words := words_of(text), words_of(title.text)), key=len)
    return (len(words) <= _MOST_WORDS or _is_a_code(title)) and not short <= long and text[0] != "("
