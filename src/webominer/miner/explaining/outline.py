"""The page with its regions, blocks and fields outlined.

It is written afresh from the content objects, with known tags and attributes alone, so nothing in it can run or
fetch. A content security policy says so a second time.
"""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote

from webominer.miner.explaining.explanation import Explanation
from webominer.miner.explaining.marks import Mark, Marks
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.dom import Element, Node
from webominer.page.images import image_kind
from webominer.page.objects import ContentObject, FormObject, ImageObject, Separator, TextObject
from webominer.page.tree import INLINE, is_icon

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"

_TAGS = INLINE | frozenset(
    "article aside blockquote button caption center dd del div dl dt fieldset figcaption figure footer h1 h2 h3 h4 h5"
    " h6 header ins label legend li main nav ol p pre section strike table tbody td tfoot th thead tr ul".split()
)
_LOOKS = ("class", "id", "style", "width", "height", "align", "valign", "bgcolor", "color", "size", "cellpadding")
_FETCHING = re.compile(r"(?:url|image-set|image|src)\(", re.IGNORECASE)
_IMPORT_OR_TAG = re.compile(r"@import[^;]*;?|<", re.IGNORECASE)
_PICTURE = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" width="96" height="72" viewBox="0 0 96 72">'
    '<path d="M0 0h96v72H0z" fill="#e4e7ec"/><path d="M22 54l17-24 12 15 8-9 15 18z" fill="#b4bcc8"/></svg>',
    safe=" =/:",
)


def style(name: str) -> str:
    return (Path(__file__).parent / f"{name}.css").read_text(encoding="utf-8")


def outlined_html(explanation: Explanation, beside: str = "") -> str:
    """A whole document. Each block has its `id` as an anchor. `beside` is trusted markup to add after the page."""
    content = explanation.content
    # Without its linked style sheets a page's remaining styles do more harm than good, so it gets a plain look.
    is_styled = content.document.select_one("link[rel~=stylesheet i], link[as=style]") is None
    own = _inert_css("\n".join(sheet.text for sheet in content.document.iter_elements("style"))) if is_styled else ""
    is_styled = is_styled and bool(own or content.document.select("[bgcolor], font"))
    direction = "rtl" if content.document.select("html[dir=rtl i], body[dir=rtl i]") else "ltr"
    return (
        f'<!DOCTYPE html>\n<html dir="{direction}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        f"<title>{escape(content.title or 'Page')}</title>"
        f"<style>{own if is_styled else style('plain')}</style><style>{style('outline')}</style></head>"
        f"<body>{''.join(_markup(content, Marks(explanation), is_styled))}{beside}</body></html>\n"
    )


def _inert_css(css: str) -> str:
    """Escapes go first, since one could spell `url`."""
    return _FETCHING.sub("removed(", _IMPORT_OR_TAG.sub(" ", css.replace("\\", "")))


def _markup(content: Content, marks: Marks, is_styled: bool) -> Iterator[str]:
    waiting: list[Separator | int | str] = [content.root]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            yield part
        elif isinstance(part, int):
            yield _leaf(content, part, marks.roles.get(part), is_styled)
        elif part.tag not in ("noscript", "datalist") or part in marks.elements:
            if part.depth > 1:
                tag = part.tag if part.tag in _TAGS else "span" if part.end - part.start < 2 else "div"
                is_own_leaf = part.tag in ("img", "input", "select", "textarea", "svg") and part not in marks.elements
                if not is_own_leaf:
                    yield _opening(tag, part, marks.elements.get(part), is_styled)
                    waiting.append(f"</{tag}>")
            waiting += reversed(_inside(part))


def _inside(box: Separator) -> list[Separator | int | str]:
    if box.tag == "select":
        return [box.start]
    parts: list[Separator | int | str] = []
    position = box.start
    for child in box.children:
        parts += range(position, child.start)
        # The walk keeps no <br>, so the parser's tree is asked.
        parts += ["<br>"] * (position < child.start and _is_break(child.element.previous_siblings))
        parts += [child, *["<br>"] * _is_break(child.element.next_siblings)]
        position = child.end
    return [*parts, *range(position, box.end)]


def _is_break(siblings: Iterator[Node]) -> bool:
    nearest = next((node for node in siblings if type(node) is Element or node.text.strip()), None)
    return type(nearest) is Element and nearest.tag == "br"


def _opening(tag: str, box: Separator, mark: Mark | None, is_styled: bool) -> str:
    attributes = _attributes(box, ("colspan", "rowspan", *(_LOOKS if is_styled else ())))
    own = box.flags & ~box.parent.flags
    kinds = {*(mark.kinds if mark else ()), *(["struck"] if own & flag.STRUCK else ())}
    is_blank = box.start == box.end and not is_styled and tag not in ("td", "th")
    if is_blank or own & (flag.HIDDEN | flag.SCREEN_READER | flag.DIALOG):
        kinds.add("hidden")
    if kinds:
        attributes["data-outline"] = " ".join(sorted(kinds))
    if mark and mark.label:
        attributes["data-label"] = mark.label
    if mark and mark.anchors:
        attributes["id"] = mark.anchors[0]
    more = "".join(f'<span id="{anchor}"></span>' for anchor in mark.anchors[1:]) if mark else ""
    return f"<{tag}{_written(attributes)}>{more}"


def _attributes(box: Separator, names: tuple[str, ...]) -> dict[str, str]:
    found = {name: value for name in names if (value := box.element.attr(name))}
    if re.fullmatch(r"(?:product|block)-\d+", found.get("id", "")):
        del found["id"]
    return found | {"style": _inert_css(found["style"])} if "style" in found else found


def _written(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())


def _leaf(content: Content, index: int, role: str | None, is_styled: bool) -> str:
    leaf = content.objects[index]
    marked = {"data-role": role, "title": role} if role else {}
    if type(leaf) is TextObject:
        before = content.objects[index - 1] if index else None
        is_broken = type(before) is TextObject and before.parent is leaf.parent and not leaf.parent.children
        gap = "<br>" if is_broken else " " if leaf.spaced or not is_styled else ""
        text = "" if is_icon(leaf) else escape(leaf.text)
        return f"{gap}<mark{_written(marked)}>{text}</mark>" if role else gap + text
    if type(leaf) is ImageObject:
        return _picture(leaf, marked, is_styled)
    if type(leaf) is FormObject:
        return _control(leaf.parent, content)
    return f'<span data-outline="control">{escape(leaf.parent.tag)}</span>'


def _picture(image: ContentObject, marked: dict[str, str], is_styled: bool) -> str:
    box = image.parent
    if not marked and (box.tag != "img" or box.flags & ~box.parent.flags & flag.HIDDEN):
        return ""
    source = box.element.attr("src") or ""
    attributes = _attributes(box, _LOOKS if is_styled and box.tag == "img" else ())
    attributes["src"] = source if source.startswith("data:image/") and len(source) > 200 else _PICTURE
    attributes["title"] = box.element.attr("alt") or ""
    return f'<img alt="" data-picture="{"photo" if marked else image_kind(image)}"{_written(attributes | marked)}>'


def _control(box: Separator, content: Content) -> str:
    element = box.element
    kind = (element.attr("type") or "").lower()
    if box.tag == "button" or kind == "hidden":
        return ""
    if kind in ("checkbox", "radio"):
        return "☐ "
    first = content.objects[box.start + 1] if box.end > box.start + 1 else None
    words = f"{first.text} ▾" if type(first) is TextObject else element.attr("placeholder") or element.attr("value")
    return f'<span data-outline="control">{escape((words or " ")[:60])}</span>'
