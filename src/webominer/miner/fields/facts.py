"""What a product page shows besides the offer: brand, description, picture and rating."""

import re

from webominer.miner.blocks.groups import Block
from webominer.miner.blocks.hints import hints_of
from webominer.miner.candidates.card import Candidate, Card, agreement, words_of
from webominer.miner.detail.subject import AROUND, Subject
from webominer.miner.fields.ratings import read_rating
from webominer.miner.fields.specifications import MARKS, NAME_THEN_VALUE
from webominer.miner.words import meanings
from webominer.page.content import join_texts
from webominer.page.images import image_kind, image_url
from webominer.page.objects import DIALOG, ContentObject, ImageObject, Separator, TextObject

_GALLERY_CLASS = re.compile(r"galler|zoom|main|primary|hero|product|active", re.IGNORECASE)
_LONGEST_DESCRIPTION = 5000


def captioned(subject: Subject, meaning: str, facts: dict[str, str]) -> str | None:
    """The short value under a caption such as "Brand" or "Sold by"."""
    for name, value in facts.items():
        if meanings(name) == {meaning} and name.count(" ") <= (0 if meaning == "brand" else 2) and len(value) <= 60:
            return value
    for at in subject.said.get(meaning, ())[:3]:
        leaf, following = subject.objects[at], subject.objects[min(at + 1, len(subject.objects) - 1)]
        if type(leaf) is not TextObject or (leaf.parent.link and ":" not in leaf.text):
            continue
        if (found := NAME_THEN_VALUE.fullmatch(leaf.text)) and meaning in meanings(found[1]):
            return found[2]
        is_caption = leaf.text.endswith(":") or (following.parent.link is not None and len(leaf.text) < 25)
        if is_caption and type(following) is TextObject and following is not leaf and len(following.text) <= 60:
            return following.text.strip(MARKS)
    return None


def classed_brand(subject: Subject) -> str | None:
    for at in range(max(0, subject.at - 4), min(len(subject.objects), subject.heading.element.end + 5)):
        leaf = subject.objects[at]
        is_named = subject.is_shown(at) and "brand" in hints_of(leaf.parent.classes or leaf.parent.parent.classes)
        if is_named and type(leaf) is TextObject and len(leaf.text) <= 40 and not meanings(leaf.text):
            return leaf.text
    return None


def description(subject: Subject) -> str | None:
    """The paragraphs under a heading such as "Description", else an element whose class says so."""
    for at in sorted(subject.said.get("description", ())):
        caption, following = subject.objects[at], subject.objects[min(at + 1, len(subject.objects) - 1)]
        if type(caption) is TextObject and len(caption.text) < 30 and not caption.parent.link and _is_prose(following):
            block = following.parent
            is_paragraph = block.tag in ("p", "li", "span") and block.parent.start > at
            return subject.content.text(block.parent if is_paragraph else block)[:_LONGEST_DESCRIPTION]
    for element in subject.content.separators[subject.heading.element.index_end :]:
        names = element.classes or (element.tag == "div" and element.element.attr("id")) or ""
        if "escription" in names and 0 < element.end - element.start < 200 and subject.is_own(element.start):
            leaves = subject.objects[element.start : element.end]
            if (start := next((at for at, leaf in enumerate(leaves[:4]) if _is_prose(leaf)), None)) is not None:
                return join_texts([leaf for leaf in leaves[start:] if type(leaf) is TextObject])[:_LONGEST_DESCRIPTION]
    return None


def _is_prose(leaf: ContentObject) -> bool:
    return type(leaf) is TextObject and len(leaf.text) > 40 and not leaf.flags & (AROUND | DIALOG)


def picture(subject: Subject) -> str | None:
    name = set(words_of(subject.heading.text))
    scored = []
    for at in subject.window:
        leaf = subject.objects[at]
        if type(leaf) is ImageObject and subject.is_shown(at) and subject.is_own(at) and image_kind(leaf) == "photo":
            element = leaf.parent
            score = 2 * agreement(name, set(words_of(element.element.attr("alt") or ""))) - subject.distance(at) / 20
            score += bool(
                _GALLERY_CLASS.search(element.classes + element.parent.classes + element.parent.parent.classes)
            )
            score -= 2 * (element.link is not None and subject.address.is_elsewhere(element.link.element.attr("href")))
            scored.append((-score, at))
    addresses = (image_url(subject.objects[at], subject.content) for score, at in sorted(scored) if score < 1)
    return next(filter(None, addresses), None)


def rating(subject: Subject) -> tuple[float | None, int | None]:
    """Read from the largest element around the heading that is still small and holds no other product."""
    element = subject.heading.element
    while element.depth and element.parent.end - element.parent.start <= 80:
        if any(element.parent.start <= card.block.start < element.parent.end for card in subject.cards):
            break
        element = element.parent
    return rating_in(subject, element)


def rating_in(subject: Subject, element: Separator) -> tuple[float | None, int | None]:
    card, heading = Card(subject.layout, Block(element.start, element.end, element)), subject.heading
    card.chosen["title"] = Candidate(subject.at, heading.element.end, heading.element, None, heading.text, {})
    return read_rating(card)
