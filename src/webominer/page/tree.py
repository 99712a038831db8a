"""Small questions about separators and the objects between them."""

from collections.abc import Iterable, Iterator, Sequence

from webominer.page import objects as flag
from webominer.page.content import Content, join_texts
from webominer.page.objects import Separator, TextObject

UNSEEN = flag.HIDDEN | flag.SCREEN_READER | flag.NOSCRIPT
INLINE = frozenset(
    "a abbr b bdi big cite code em font i kbd mark nobr q s small span strong sub sup time tt u var".split()
)
Spans = Sequence[tuple[int, int]]
"""Slices of the content objects."""


class Coverage(bytearray):
    """For each content object, whether one of some slices holds it."""

    def __init__(self, content: Content, spans: Iterable[tuple[int, int]] = ()) -> None:
        super().__init__(len(content.objects) + 1)
        for start, end in spans:
            self.add(start, end)

    def add(self, start: int, end: int) -> None:
        start, end = max(start, 0), min(end, len(self))
        self[start:end] = b"\1" * (end - start)

    def is_free(self, start: int, end: int) -> bool:
        return self.find(1, start, end) < 0


def around(left: Separator, right: Separator) -> Separator:
    """The innermost element that holds both."""
    while left is not right:
        left, right = (left.parent, right) if left.depth > right.depth else (left, right.parent)
    return left


def upwards(separator: Separator, levels: int) -> Iterator[Separator]:
    """The element and those around it, short of the body."""
    while levels and separator.depth > 1:
        yield separator
        separator, levels = separator.parent, levels - 1


def names(separator: Separator) -> str:
    """What the page's author calls the element."""
    element = separator.element
    return f"{separator.classes} {element.attr('id') or ''} {element.attr('aria-label') or ''}"


def texts_in(content: Content, start: int, end: int) -> list[tuple[int, TextObject]]:
    return [(index, leaf) for index, leaf in enumerate(content.objects[start:end], start) if type(leaf) is TextObject]


def shown_text(content: Content, box: Separator) -> str:
    """An element's text, less what is hidden inside it, unless that is all there is."""
    texts = [leaf for leaf in content.objects[box.start : box.end] if type(leaf) is TextObject]
    texts = [text for text in texts if not is_icon(text)] or texts
    unseen = (UNSEEN | flag.OPTION) & ~box.flags
    return join_texts([text for text in texts if not text.flags & unseen] or texts)


def is_icon(text: TextObject) -> bool:
    """An icon font draws a word such as `chevron_right` as a picture."""
    classes = text.parent.classes
    return ("icon" in classes or "symbols" in classes) and text.text.islower() and text.text.isidentifier()


def link_address(content: Content, link: Separator | None) -> str | None:
    return content.absolute(link.element.attr("href")) if link else None
