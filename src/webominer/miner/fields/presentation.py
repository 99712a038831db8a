"""A product page's description and picture, where the embedded data has none."""

import re

from webominer.miner.candidates.card import agreement, words_of
from webominer.miner.detail.subject import AROUND, Subject
from webominer.page.content import join_texts
from webominer.page.images import image_kind, image_url
from webominer.page.objects import DIALOG, ContentObject, ImageObject, TextObject

_GALLERY_CLASS = re.compile(r"galler|zoom|main|primary|hero|product|active", re.IGNORECASE)
_LONGEST_DESCRIPTION = 5000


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
