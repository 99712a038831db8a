"""An image's real address, behind lazy loading, and what its attributes say that it is."""

import re
from collections.abc import Iterator
from functools import lru_cache

from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import ContentObject, Separator

_BLANK_DRAWING = re.compile(
    r"(?<![a-z])(?:blank|spacer|pixel|transparent|trans|clear|empty|grey|gray|1x1|1px|px|dummy|spinner|spin)"
    r"(?:[-_]?\w{0,6})?\.(?:gif|png|svg)|loading(?:[-_]?\w{0,8})?\.(?:gif|svg|png)"
)
# Each alternative opens with a letter of its own, which lets the regex engine skip ahead.
_PLACEHOLDER = re.compile(
    r"place-?_?holder|lazy-?_?(?:load|img|image)|lazy(?<![a-z]lazy)\.|loader\.|no[-_]?(?:image|img|photo|picture|foto)"
    r"|image[-_]?(?:not[-_]?(?:found|available)|missing|coming)|photo[-_]?(?:not[-_]?(?:found|available)|missing|coming)"
    r"|coming[-_]?soon|\{\{|\$\{"
)
_LAZY_ATTRIBUTE = re.compile(r"src|lazy|original|echo|^data-(?:image|img|url|bg|bgset|background-image|thumb)$")
_OTHER_PICTURE = re.compile(r"hover|alt|second|error|fallback|placeholder|default|zoom|rollover|back(?!ground)")
_CSS_URL = re.compile(r"url\(\s*['\"]?([^'\")]+)", re.IGNORECASE)
_ICON = re.compile(
    r"(?<![a-z])(?:icons?|ico|logos?|sprites?|badges?|flags?|stars?|ratings?|arrow|swatch(?:es)?|labels?|stickers?|"
    r"ribbon|avatar|bullet|wishlist|heart)(?![a-z])",
    re.IGNORECASE,
)
_BUTTON = re.compile(r"(?<![a-z])(?:btn|buttons?|(?:add[-_ ]?to[-_ ]?)?(?:cart|basket)|buy[-_ ]?now)(?![a-z])", re.I)
_LONGEST_ADDRESS = 4000


def image_url(image: ContentObject, content: Content) -> str | None:
    """The first address that is no placeholder."""
    for address in _addresses(image.parent):
        if not is_placeholder(address) and (absolute := content.absolute(address.replace("{width}", "600"))):
            return absolute
    return None


def is_placeholder(address: str) -> bool:
    name = address.partition("?")[0][-80:].lower()
    is_drawing = ".gif" in name or ".png" in name or ".svg" in name
    is_blank = is_drawing and _BLANK_DRAWING.search(name)
    return len(address) > _LONGEST_ADDRESS or bool(is_blank or _PLACEHOLDER.search(name))


def image_kind(image: ContentObject) -> str:
    """One of "photo", "icon", "rule" and "button"."""
    element = image.parent.element
    width, height = _pixels(element.attr("width")), _pixels(element.attr("height"))
    source = element.attr("src") or ""
    is_lazy = bool(element.attr("data-src") or element.attr("srcset") or element.attr("data-srcset"))
    if width and height and not is_lazy and (min(width, height) <= 3 or width > 12 * height):
        return "rule"
    name = "" if source.startswith("data:") or is_lazy else source.partition("?")[0].rpartition("/")[2][:200]
    is_large = min(width or height, height or width) >= 100
    if not is_large and len(name) < 40 and _BUTTON.search(f"{name} {image.parent.classes}"):
        return "button"
    if 1 < max(width, height) <= 40 and not is_lazy:
        return "button" if image.flags & flag.BUTTON else "icon"
    if not is_large and (_ICON.search(image.parent.classes) or (len(name) < 30 and _ICON.search(name))):
        return "icon"
    return "photo"


def _pixels(size: str | None) -> int:
    digits = (size or "").removesuffix("px")
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 0


def _addresses(separator: Separator) -> Iterator[str]:
    element = separator.element
    attributes = element.attrs
    # A lazy loader's attribute goes first: `src` then holds a stand-in, whatever its name.
    for name in attributes:
        if _is_lazy_attribute(name):
            value = (element.attr(name) or "").strip()
            if ("/" in value or "." in value) and value[0] not in "{[":
                yield from _of_srcset(value) if name.endswith("set") else _CSS_URL.findall(value) or [value]
    yield element.attr("src") or ""
    yield from _of_srcset(element.attr("srcset") or "")
    if separator.parent.tag == "picture":
        for source in separator.parent.element.iter_elements("source"):
            yield from _of_srcset(source.attr("data-srcset") or source.attr("srcset") or "")
    if separator.tag != "img":
        yield from _CSS_URL.findall(element.attr("style") or "")


@lru_cache(maxsize=1000)
def _is_lazy_attribute(name: str) -> bool:
    return name not in ("src", "srcset") and bool(_LAZY_ATTRIBUTE.search(name)) and not _OTHER_PICTURE.search(name)


def _of_srcset(srcset: str) -> list[str]:
    """The widest entry, which usually stands last."""
    if srcset.lstrip().startswith("data:") or len(srcset) > 5 * _LONGEST_ADDRESS:
        return []
    entries = [entry.split()[0] for entry in re.split(r",\s+|(?<=\d[wx]),", srcset) if entry.strip()]
    return [entry.rstrip(",") for entry in entries[-1:]]
