"""What tags, classes and styles say about how an element is shown."""

import re
from functools import lru_cache

from webominer.page import objects as flag
from webominer.page.dom import Document, Element

TAG_FLAGS = {
    **dict.fromkeys(("del", "s", "strike"), flag.STRUCK),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), flag.HEADING),
    **dict.fromkeys(("b", "strong"), flag.BOLD),
    **dict.fromkeys(("sup", "sub"), flag.SUPERSCRIPT),
    **dict.fromkeys(("option", "optgroup", "datalist"), flag.OPTION),
    "small": flag.SMALL,
    "button": flag.BUTTON,
    "nav": flag.NAVIGATION,
    "header": flag.HEADER,
    "footer": flag.FOOT,
    "aside": flag.ASIDE,
    "dialog": flag.DIALOG,
    "main": flag.MAIN,
    "noscript": flag.NOSCRIPT,
}
_ROLE_FLAGS = {
    "navigation": flag.NAVIGATION,
    "menubar": flag.NAVIGATION,
    "banner": flag.HEADER,
    "contentinfo": flag.FOOT,
    "complementary": flag.ASIDE,
    "dialog": flag.DIALOG,
    "tooltip": flag.DIALOG,
    "main": flag.MAIN,
    "heading": flag.HEADING,
    "button": flag.BUTTON,
    "deletion": flag.STRUCK,
}
_FLAGGED = (
    "[style]:is([style*=none i],[style*=hidden i],[style*=line-through i],[style*=url i]),[hidden],"
    f"[role]:is({','.join(f'[role={role}]' for role in _ROLE_FLAGS)}),[data-bg],[data-bgset],[data-background-image]"
)
_HIDING_CLASS = re.compile(r"(?:^| )(?:\w{1,3}-)?(?:hidden|hide|invisible|(?:d|display)-?none)!?(?= |$)")
_SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl|desktop|tablet)[:-](?:\w\w-)?!?(?:block|flex|grid|inline|table)")
_SCREEN_READER_CLASS = re.compile(r"sr-?only|visually-?_?hidden|off-?screen|screen-?_?reader|show-for-sr|a11y-?hidden")
_STRIKING_CLASS = re.compile(
    r"(?<!no-)(?<!no)(?<!:)(?<!with-)(?<!has-)(?<!with)(?<!has)(?:strike|line-?_?through|crossed)"
)
_STRUCK_SELECTOR = re.compile(r"(?:^|[,}])\s*\.([\w-]+)\s*(?=,|$)")


@lru_cache(maxsize=20_000)
def class_flags(classes: str) -> int:
    """A search for a plain word costs far less than a pattern, and rules out most classes."""
    names = classes[:2000].lower()
    may_strike = "strike" in names or "through" in names or "crossed" in names
    flags = flag.STRUCK if may_strike and _STRIKING_CLASS.search(names) else 0
    if ("sr" in names or "screen" in names or "hidden" in names) and _SCREEN_READER_CLASS.search(names):
        return flags | flag.SCREEN_READER
    is_hidden = ("hid" in names or "invisible" in names or "none" in names) and _HIDING_CLASS.search(names)
    return flags | flag.HIDDEN if is_hidden and not _SHOWN_WHEN_WIDE.search(names) else flags


def attribute_flags(document: Document) -> tuple[dict[Element, int], set[Element]]:
    """Flags from attributes and style sheets, and the elements with a background picture.

    Few elements have any, so the parser finds them and the walk need not ask each one.
    """
    flags: dict[Element, int] = {}
    backgrounds = set()
    for element in document.select(_FLAGGED):
        found = _ROLE_FLAGS.get(element.attr("role") or "", 0)
        if element.attr("hidden") is not None:
            found |= flag.HIDDEN
        if style := element.attr("style"):
            style = style.lower().replace(" ", "")
            if "display:none" in style or "visibility:hidden" in style:
                found |= flag.HIDDEN
            if "line-through" in style:
                found |= flag.STRUCK
            if "url(" in style and "background" in style:
                backgrounds.add(element)
        if element.attr("data-bg") or element.attr("data-bgset") or element.attr("data-background-image"):
            backgrounds.add(element)
        if found or element in backgrounds:
            flags[element] = found
    if struck := _struck_classes(document):
        for element in document.select(",".join(f'[class~="{name}"]' for name in struck)):
            flags[element] = flags.get(element, 0) | flag.STRUCK
    return flags, backgrounds


def _struck_classes(document: Document) -> list[str]:
    """Classes that the page's own style sheets strike through. Generated names say nothing else."""
    names: list[str] = []
    for sheet in document.select("style"):
        for before in sheet.text.split("line-through")[:-1]:
            selector, brace, declarations = before[-2000:].rpartition("{")
            if brace and "}" not in declarations:
                names += _STRUCK_SELECTOR.findall(selector.rpartition("}")[2])
    return list(dict.fromkeys(names))[:40]
