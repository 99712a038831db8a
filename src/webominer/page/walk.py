"""One walk from the DOM to the array of content objects."""

from functools import cache

from webominer import limits
from webominer.page import objects as flag
from webominer.page.dom import Document, Element, Node, Text, too_many_elements
from webominer.page.flags import TAG_FLAGS, attribute_flags, class_flags
from webominer.page.objects import (
    ContentObject,
    FormObject,
    ImageObject,
    PluginObject,
    Separator,
    StructureObject,
    TextObject,
    Tree,
)

_WITHOUT_A_BOX = frozenset(("br", "script", "style", "head", "link", "title", "template", "source", "wbr"))
_LEAF_CLASSES: dict[str, type[ContentObject]] = {
    **dict.fromkeys(("img", "amp-img"), ImageObject),
    **dict.fromkeys(("input", "select", "textarea", "button"), FormObject),
    **dict.fromkeys(("iframe", "video", "audio", "embed", "object", "canvas"), PluginObject),
}
_OPAQUE = frozenset(("img", "input", "svg", "iframe", "video", "audio", "canvas", "textarea", "noembed", "noframes"))
_SPECIAL = frozenset(
    (*_WITHOUT_A_BOX, *_LEAF_CLASSES, *_OPAQUE, *TAG_FLAGS, *"a table dl article li form label".split())
)
_LANDMARKS = flag.HEADER | flag.FOOT
_SECTIONS = ("main", "article", "li")
_DEEPEST = 600
_REMEMBERED = 100_000
_LONGEST_RUN = 10_000

_Special = tuple[type[Separator], int, type[ContentObject] | None, bool]
"""The class of a tag's separator, its flags, the class of its leaf, and whether it opens a section."""
_Step = tuple[str, int, int, "_Steps | None", _Special | None]
"""What all elements with one tag path share: tag, path, depth, the steps below unless it is opaque, and the above."""
_Steps = dict[str, _Step]


@cache
def _special(tag: str) -> _Special:
    kind = StructureObject if tag in ("table", "dl") else Separator
    return kind, TAG_FLAGS.get(tag, 0), _LEAF_CLASSES.get(tag), tag in _SECTIONS


def walk(document: Document) -> tuple[list[ContentObject], list[Separator], list[Separator], int]:
    """The `objects`, `separators` and `notable` of a `Content`, and its depth. This hot loop is flat for speed."""
    objects: list[ContentObject] = []
    tree = Tree()
    separators = tree.separators
    notable: list[Separator] = []
    known_classes: dict[str | None, tuple[str, int]] = {}
    most = limits.PAGE_ELEMENTS
    flags_of, backgrounds = attribute_flags(document)
    spaced = True
    # The lengths of `objects` and `separators`. Neighbours then share these numbers, which saves memory too.
    size, count = 0, 1
    paths = deepest = 0

    def visit(nodes: Node, parent: Separator, steps: _Steps, in_section: bool) -> None:
        nonlocal spaced, size, count, paths, deepest
        run: TextObject | None = None
        for node in nodes:
            if type(node) is Text:
                data = node.data
                if data.isspace() or not data:
                    spaced = True
                    continue
                if run is None:
                    run = TextObject()
                    run.text = " ".join(data.split())
                    run.spaced = spaced or data[0].isspace()
                    run.parent = parent
                    run.flags = parent.flags
                    objects.append(run)
                    size += 1
                else:  # Frameworks cut text up with comments.
                    run.text += " " * (spaced or data[0].isspace()) + " ".join(data.split())
                    run = run if len(run.text) < _LONGEST_RUN else None
                spaced = data[-1].isspace()
                continue
            if type(node) is not Element:
                continue
            try:
                tag, path, depth, below, special = steps[node.tag]
            except KeyError:
                tag, depth, paths = node.tag, parent.depth + 1, paths + 1
                below = None if tag in _OPAQUE or depth >= _DEEPEST else {}
                path, special, deepest = paths, _special(tag) if tag in _SPECIAL else None, max(deepest, depth)
                steps[tag] = tag, path, depth, below, special
            written = node.attr("class")
            if known := known_classes.get(written):
                classes, flags = known
            else:
                classes, flags = written or "", class_flags(written or "")
                if count < _REMEMBERED:
                    known_classes[written] = classes, flags
            flags = flags | parent.flags if flags else parent.flags  # `|` would allocate a number for each element.
            if special is None:
                separator, leaf_class, is_section = Separator(), None, in_section
                separator.link = parent.link
            elif tag in _WITHOUT_A_BOX:
                if tag == "br":
                    run, spaced = None, True
                elif tag == "template" and node.attr("shadowrootmode") and below is not None:
                    for fragment in node:
                        visit(fragment, parent, steps, in_section)
                continue
            else:
                kind, own, leaf_class, is_section = special
                separator = kind()
                if in_section:  # A card's or an article's own header is not the page's.
                    own, is_section = own & ~_LANDMARKS, True
                flags |= own
                separator.link = separator if tag == "a" and node.attr("href") is not None else parent.link
                notable.append(separator)
            run = None
            if node in flags_of:
                flags |= flags_of[node]
                if special is None:
                    notable.append(separator)
                leaf_class = leaf_class or (ImageObject if node in backgrounds else None)
            separator.element = node
            separator.tag = tag
            separator.classes = classes
            separator.parent = parent
            separator.flags = flags
            separator.depth = depth
            separator.path = path
            separator.tree = tree
            separator.start = size
            separator.index = count
            separators.append(separator)
            count += 1
            if leaf_class is not None:
                leaf = leaf_class()
                leaf.parent = separator
                leaf.flags = flags
                objects.append(leaf)
                size += 1
            if below is not None:
                visit(node, separator, below, is_section)
            separator.end = size
            separator.index_end = count
        if count > most:
            raise too_many_elements()

    root = _root(document, tree)
    separators.append(root)
    visit(root.element, root, {}, False)
    root.end, root.index_end = size, count
    # `visit` refers to itself, so whatever it can reach would stay until the next garbage collection.
    visit = None  # type: ignore[assignment]
    return objects, separators, notable, deepest


def _root(document: Document, tree: Tree) -> Separator:
    root = Separator()
    root.element = document.root or Element("html")
    root.tag, root.classes, root.parent, root.link, root.tree = "html", "", root, None, tree
    root.flags = root.depth = root.path = root.start = root.index = 0
    return root
