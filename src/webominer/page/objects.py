"""The paper's content objects. A page is a flat array of them, so a block is a slice."""

from __future__ import annotations

from webominer.page.dom import Element

# Flags. An object has those of every element around it. They are evidence, never grounds to drop it.
HIDDEN = 1
SCREEN_READER = 2
STRUCK = 4
HEADING = 8
BOLD = 16
SMALL = 32
SUPERSCRIPT = 64
BUTTON = 128
OPTION = 256
NAVIGATION = 512
HEADER = 1024
FOOT = 2048
ASIDE = 4096
DIALOG = 8192
MAIN = 16384
NOSCRIPT = 32768


class ContentObject:
    __slots__ = ("flags", "parent")

    parent: Separator
    """The innermost element around the object; for an image, control or plug-in, its own element."""
    flags: int

    @property
    def zone(self) -> str:
        return "header" if self.flags & HEADER else "foot" if self.flags & FOOT else "body"


class Separator(ContentObject):
    """An element, as the pair of marks that open and close its slice `objects[start:end]`."""

    __slots__ = ("classes", "depth", "element", "end", "index", "index_end", "link", "path", "start", "tag", "tree")

    element: Element
    tag: str
    classes: str
    depth: int
    """0 for the root, whose `parent` is itself."""
    path: int
    """Equal for elements with the same tags from the root down."""
    start: int
    end: int
    index: int
    index_end: int
    """It and its descendants are `separators[index:index_end]`."""
    link: Separator | None
    """The `<a href>` that is, or is around, this element."""
    tree: Tree

    @property
    def children(self) -> list[Separator]:
        known = self.tree.children
        if self.index in known:
            return known[self.index]
        every, at = self.tree.separators, self.index + 1
        children = known[self.index] = []
        while at < self.index_end:
            children.append(every[at])
            at = every[at].index_end
        return children


class Tree:
    """What a page's separators share. Few are ever asked for their children, so those are listed on demand."""

    __slots__ = ("children", "separators")

    def __init__(self) -> None:
        self.separators: list[Separator] = []
        self.children: dict[int, list[Separator]] = {}


class StructureObject(Separator):
    """A table or a definition list."""

    __slots__ = ()


class TextObject(ContentObject):
    __slots__ = ("spaced", "text")

    text: str
    """One run of text, with its white space folded."""
    spaced: bool
    """Whether white space stands between it and the text before."""


class ImageObject(ContentObject):
    """An `<img>`, or an element with a background picture. `page.images` reads its address."""

    __slots__ = ()


class FormObject(ContentObject):
    """An input, select, textarea or button. The text of options and buttons follows it."""

    __slots__ = ()


class PluginObject(ContentObject):
    """An iframe, video, audio, embed, object or canvas."""

    __slots__ = ()
