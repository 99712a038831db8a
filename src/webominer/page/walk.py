"""One walk from the DOM to the array of content objects."""

from webominer import limits
from webominer.errors import LimitError
from webominer.page import objects as flag
from webominer.page.dom import Document, Element, Node, Text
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

_UNSHOWN = frozenset(("script", "style", "head", "link", "title", "template", "source", "wbr"))
_LEAF_CLASSES: dict[str, type[ContentObject]] = {
    **dict.fromkeys(("img", "amp-img"), ImageObject),
    **dict.fromkeys(("input", "select", "textarea", "button"), FormObject),
    **dict.fromkeys(("iframe", "video", "audio", "embed", "object", "canvas"), PluginObject),
}
_OPAQUE = frozenset(("img", "input", "svg", "iframe", "video", "audio", "canvas", "textarea", "noembed", "noframes"))
_SPECIAL = frozenset((*_UNSHOWN, *_LEAF_CLASSES, *_OPAQUE, *TAG_FLAGS, "a", "br", "table", "dl", "article", "li"))
_DEEPEST = 600
_LANDMARKS = flag.HEADER | flag.FOOT


def walk(document: Document) -> tuple[list[ContentObject], list[Separator], list[Separator]]:
    """The `objects`, `separators` and `notable` of a `Content`. This loop is hot, hence its flat shape."""
    objects: list[ContentObject] = []
    tree = Tree()
    separators = tree.separators
    notable: list[Separator] = []
    paths: list[dict[str, int]] = [{}]
    known_classes: dict[str | None, tuple[str, int]] = {}
    most = limits.PAGE_ELEMENTS
    flags_of, backgrounds = attribute_flags(document)
    spaced = True

    def visit(nodes: Node, parent: Separator, in_section: bool) -> None:
        nonlocal spaced
        run: TextObject | None = None
        depth, paths_below = parent.depth + 1, paths[parent.path]
        for node in nodes:
            if type(node) is Text:
                data = node.data
                if not data.isspace() and (words := data.split()):
                    spaced = spaced or data[0].isspace()
                    if run is None:
                        run = TextObject()
                        run.text, run.spaced, run.parent, run.flags = " ".join(words), spaced, parent, parent.flags
                        objects.append(run)
                    else:  # Frameworks cut text up with comments.
                        run.text += " " * spaced + " ".join(words)
                    spaced = data[-1].isspace()
                else:
                    spaced = True
                continue
            if type(node) is not Element:
                continue
            tag = node.tag
            flags, link, leaf_class, is_section = parent.flags, parent.link, None, in_section
            descends = depth < _DEEPEST
            if tag in _SPECIAL:
                if tag in _UNSHOWN:
                    if tag == "template" and node.attr("shadowrootmode") and descends:
                        for fragment in node:
                            visit(fragment, parent, in_section)
                    continue
                if tag == "br":
                    run, spaced = None, True
                    continue
                separator = StructureObject() if tag == "table" or tag == "dl" else Separator()
                own = TAG_FLAGS.get(tag, 0)
                # A card's or an article's own header is not the page's.
                flags |= own & ~_LANDMARKS if in_section else own
                is_section = in_section or tag in ("main", "article", "li")
                leaf_class = _LEAF_CLASSES.get(tag)
                descends = descends and tag not in _OPAQUE
                if tag == "a" and node.attr("href") is not None:
                    link = separator
                notable.append(separator)
            else:
                separator = Separator()
            run = None
            written = node.attr("class")
            if (known := known_classes.get(written)) is None:
                known = known_classes[written] = written or "", class_flags(written or "")
            classes, own = known
            flags |= own
            if node in flags_of:
                flags |= flags_of[node]
                if tag not in _SPECIAL:
                    notable.append(separator)
                leaf_class = leaf_class or (ImageObject if node in backgrounds else None)
            separator.element = node
            separator.tag = tag
            separator.classes = classes
            separator.parent = parent
            separator.flags = flags
            separator.link = link
            separator.depth = depth
            if tag not in paths_below:
                paths_below[tag] = len(paths)
                paths.append({})
            separator.path = paths_below[tag]
            separator.tree = tree
            separator.start = len(objects)
            separator.index = index = len(separators)
            separators.append(separator)
            if leaf_class is not None:
                leaf = leaf_class()
                leaf.parent, leaf.flags = separator, flags
                objects.append(leaf)
            if index > most:
                raise LimitError(f"the page has more than the limit of {most:,} elements")
            if descends:
                visit(node, separator, is_section)
            separator.end = len(objects)
            separator.index_end = len(separators)

    root = _root(document, tree)
    separators.append(root)
    visit(root.element, root, False)
    root.end, root.index_end = len(objects), len(separators)
    # `visit` refers to itself, so whatever it can reach would stay until the next garbage collection.
    walked = objects.copy(), separators, notable.copy()
    for each in (objects, notable, paths, known_classes, flags_of, backgrounds):
        each.clear()
    return walked


def _root(document: Document, tree: Tree) -> Separator:
    root = Separator()
    root.element = document.root or Element("html")
    root.tag, root.classes, root.parent, root.link, root.tree = "html", "", root, None, tree
    root.flags = root.depth = root.path = root.start = root.index = 0
    return root
