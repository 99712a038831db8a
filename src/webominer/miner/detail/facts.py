"""What a product page shows besides the offer: specifications, brand, description, picture and rating."""

import re
from collections.abc import Iterator

from webominer.miner.detail.subject import AROUND, Subject
from webominer.miner.listing.blocks import Block
from webominer.miner.listing.card import Candidate, Card, agreement, words_of
from webominer.miner.listing.hints import hints_of
from webominer.miner.listing.ratings import read_rating
from webominer.miner.words import meanings
from webominer.page.images import image_kind, image_url
from webominer.page.objects import ImageObject, Separator, TextObject

_SPECIFICATION_CLASS = re.compile(r"spec(?!ial)|attribut|characteri|propert|param|feature|data-?sheet|detail", re.I)
_DESCRIPTION_CLASS = re.compile(r"description|(?<![a-z])desc(?![a-z])", re.IGNORECASE)
_GALLERY_CLASS = re.compile(r"galler|zoom|main|primary|hero|product|active", re.IGNORECASE)
_NAME_THEN_VALUE = re.compile(r"([^:：]{2,40})[:：] ?(.+)")
_MARKS = " :：\u200e\u200f"
_MOST_ROWS = 300


def specifications(subject: Subject) -> dict[str, str]:
    """Pairs of a name and a value, from tables, definition lists and lists whose class says what they are."""
    facts: dict[str, str] = {}
    for element in subject.content.separators[subject.objects[subject.window.start].parent.index :]:
        if (
            len(element.children) < 2
            or element.start == element.end
            or element.flags & AROUND & ~subject.heading.element.flags
        ):
            continue
        is_tabular = element.tag in ("tbody", "dl")
        if (is_tabular or _SPECIFICATION_CLASS.search(element.classes + element.parent.classes)) and subject.is_own(
            element.start
        ):
            pairs = list(_pairs(subject, element))
            if len(pairs) >= 2 and (is_tabular or len(pairs) >= 0.8 * len(element.children)):
                facts = (
                    dict(pairs) | facts
                    if len(facts) > _MOST_ROWS
                    else facts | {n: v for n, v in pairs if n not in facts}
                )
                if len(facts) > _MOST_ROWS:
                    break
    return facts


def _pairs(subject: Subject, holder: Separator) -> Iterator[tuple[str, str]]:
    text, rows = subject.content.text, holder.children[: 2 * _MOST_ROWS]
    terms = [
        [term, value] for term, value in zip(rows, rows[1:], strict=False) if (term.tag, value.tag) == ("dt", "dd")
    ]
    for cells in terms or [row.children if len(row.children) == 2 else [row] for row in rows]:
        if cells[-1].end - cells[0].start > 15 or cells[0].end == cells[0].start:
            continue
        if len(cells) == 2 and cells[0].end - cells[0].start <= 2 and not subject.objects[cells[0].start].parent.link:
            name, value = text(cells[0]), text(cells[1])
            if cells[0].tag == cells[1].tag == "th":
                continue
        elif cells[0].tag != "tr" and (found := _NAME_THEN_VALUE.fullmatch(text(cells[0]))):
            name, value = found.groups()
        else:
            continue
        name, value = name.strip(_MARKS), value.strip(_MARKS)
        if 1 < len(name) <= 60 and 0 < len(value) <= 500 and not name[0].isdigit():
            yield name, value


def captioned(subject: Subject, meaning: str, facts: dict[str, str]) -> str | None:
    """The short value under a caption such as "Brand" or "Sold by"."""
    for name, value in facts.items():
        if meanings(name) == {meaning} and name.count(" ") <= (0 if meaning == "brand" else 2) and len(value) <= 60:
            return value
    for at in subject.said.get(meaning, ())[:3]:
        leaf, following = subject.objects[at], subject.objects[min(at + 1, len(subject.objects) - 1)]
        if type(leaf) is not TextObject or leaf.parent.link and ":" not in leaf.text:
            continue
        if (found := _NAME_THEN_VALUE.fullmatch(leaf.text)) and meaning in meanings(found[1]):
            return found[2]
        is_caption = leaf.text.endswith(":") or (following.parent.link is not None and len(leaf.text) < 25)
        if is_caption and type(following) is TextObject and following is not leaf and len(following.text) <= 60:
            return following.text.strip(_MARKS)
    return None


def classed_brand(subject: Subject) -> str | None:
    for at in range(max(0, subject.at - 4), min(len(subject.objects), subject.heading.element.end + 5)):
        leaf = subject.objects[at]
        if type(leaf) is TextObject and len(leaf.text) <= 40 and subject.is_shown(at) and not meanings(leaf.text):
            if "brand" in hints_of(leaf.parent.classes or leaf.parent.parent.classes):
                return leaf.text
    return None


def description(subject: Subject) -> str | None:
    """The paragraphs under a heading such as "Description", else an element whose class says so."""
    for at in sorted(subject.said.get("description", ())):
        caption = subject.objects[at]
        if type(caption) is TextObject and len(caption.text) < 30 and not caption.parent.link:
            following = subject.objects[at + 1 : at + 2]
            if following and type(following[0]) is TextObject and len(following[0].text) > 40:
                block = following[0].parent
                is_paragraph = block.tag in ("p", "li", "span") and block.parent.start > at
                return subject.content.text(block.parent if is_paragraph else block)[:5000]
    for element in subject.content.separators[subject.heading.element.index_end :]:
        if element.tag in ("div", "p", "section") and 0 < element.end - element.start < 200:
            if _DESCRIPTION_CLASS.search(element.classes or element.element.attr("id") or "") and subject.is_own(
                element.start
            ):
                if len(text := subject.content.text(element)) > 40 and not subject.layout.amount_count(
                    element.start, element.end
                ):
                    return text[:5000]
    return None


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
            score -= 2 * (element.link is not None and subject.is_elsewhere(element.link.element.attr("href")))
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
