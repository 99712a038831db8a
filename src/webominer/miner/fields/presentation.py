"""A product page's description, picture and table of specifications, as its markup shows them."""

import re

from webominer.miner.candidates.card import agreement, words_of
from webominer.miner.detail.subject import AROUND, Subject
from webominer.miner.fields.captions import MARKS
from webominer.miner.regions.structures import data_rows
from webominer.page.content import join_texts
from webominer.page.images import image_kind, image_url
from webominer.page.objects import DIALOG, ContentObject, ImageObject, TextObject
from webominer.page.tree import upwards

_GALLERY_CLASS = re.compile(r"galler|zoom|main|primary|hero|product|active", re.IGNORECASE)
_LONGEST_DESCRIPTION = 5000
_MOST_ROWS = 300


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
            score += any(_GALLERY_CLASS.search(each.classes) for each in upwards(element, 3))
            score -= 2 * (element.link is not None and subject.address.is_elsewhere(element.link.element.attr("href")))
            scored.append((-score, at))
    addresses = (image_url(subject.objects[at], subject.content) for score, at in sorted(scored) if score < 1)
    return next(filter(None, addresses), None)


def read_specifications(subject: Subject) -> dict[str, str]:
    """Names and their values, from the tables, definition lists and rows of two cells that are the product's own."""
    facts: dict[str, str] = {}
    captioned = {at + step for at in subject.said.get("specifications", ()) for step in (0, 1)}
    boxes = subject.content.separators[subject.objects[subject.window.start].parent.index :]
    for _, rows in data_rows(subject.content, boxes, lambda box: subject.is_own(box.start), captioned):
        pairs = [[cell.text.strip(MARKS) for cell in row] for row in rows if len(row) == 2 and not row[1].is_head]
        for name, value in pairs if len(pairs) > 1 else ():
            if len(facts) == _MOST_ROWS:
                subject.content.limit_reached(f"more than {_MOST_ROWS} rows of specifications", loses_products=False)
                return facts
            if 1 < len(name) <= 60 and 0 < len(value) <= 500 and not name[0].isdigit():
                facts.setdefault(name, value)
    return facts
