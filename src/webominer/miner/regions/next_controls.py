"""Links and buttons that say "next" or "more", in their text, their picture or their attributes."""

import re
from functools import cache, lru_cache

from webominer.miner.regions.words import any_of, words
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import Separator, TextObject

_ARROWS = frozenset((">", "›", "→", "⟩", "❯", "＞", "▶", "►", "▸", "»", ">>", "≫", "⇒", "➔", "➜", "->", "〉"))
_ARROW_MARKS = "".join(_ARROWS) + "<‹«← .:…|[]()"
_RANGE = re.compile(r"\d+ ?[-–] ?\d+")
_NEXT_NAME = re.compile(
    r"(?:(?<![a-zA-Z])next|Next)(?![a-z])|next(?:page|link|btn|button)|(?:page|btn)next|(?:[lL]oad|[sS]how)[-_]?[mM]ore"
)
_RIGHT_ICON = re.compile(r"(?:arrow|chevron|angle|caret)[-_]{0,2}right|right[-_]?arrow", re.IGNORECASE)
_SOMETHING_ELSE = re.compile(r"slid|carousel|swiper|slick|gallery|month|calendar|next-?day|review|comment", re.I)
_NEXT_PICTURE = re.compile(r"(?<![a-z])(?:next|more)(?![a-z])[^/]*$")
_OFF = re.compile(r"(?<![\w:-])(?:[\w-]{0,60}[-_])?(?:disabled|inactive)(?![\w:-])", re.IGNORECASE)
_BACKWARDS = re.compile(r"(?<![a-z])(?:prev|previous|last|first)(?![a-z:])", re.IGNORECASE)
_ADDRESS_ATTRIBUTE = re.compile(r"^data-.*(?:url|href|link|next|more)|^(?:formaction|hx-get|onclick|value)$")
_QUOTED_ADDRESS = re.compile(r"""location(?:\.href)?\s*=\s*['"]([^'"]+)""")
_NAMED = "a[rel~=next i], a[id*=next i], [data-next-url], [data-next-page], [data-next]"
_LONGEST_LABEL = 40


def find_controls(content: Content) -> dict[Separator, set[str]]:
    """Each with the signs that it bears. Those that are switched off are left out."""
    found: dict[Separator, set[str]] = {}
    for leaf in content.objects:
        if type(leaf) is TextObject and len(leaf.text) <= _LONGEST_LABEL:
            control = leaf.parent.link or (_button(leaf.parent) if leaf.flags & flag.BUTTON else None)
            if control and (sign := sign_of_label(leaf.text)) and control.end - control.start <= 4:
                found.setdefault(control, set()).add(sign)
    named = set(content.document.select(_NAMED))
    for separator in content.separators:
        classes = separator.classes
        if ("ext" in classes or "ore" in classes or "right" in classes) and (sign := _sign_of_name(classes)):
            inner = next((child for child in separator.children if child.link), separator)
            if separator.end - separator.start <= 4:
                found.setdefault(separator.link or inner, set()).add(sign)
        if separator.link is separator and (sign := _sign_of_wordless(separator, content)):
            found.setdefault(separator, set()).add(sign)
        if named and separator.element in named:
            rel = (separator.element.attr("rel") or "").lower()
            found.setdefault(separator, set()).add("rel" if "next" in rel else "name")
    return {control: signs for control, signs in found.items() if not _is_off(control)}


def address_behind(control: Separator) -> str | None:
    element = control.element
    href = element.attr("href")
    if href and not href.lstrip().lower().startswith(("#", "javascript:")):
        return href
    for name in element.attrs:
        if _ADDRESS_ATTRIBUTE.search(name) and (value := element.attr(name)):
            if quoted := _QUOTED_ADDRESS.search(value):
                return quoted[1]
            if value.startswith(("/", "?", "http")):
                return value
    return None


def sign_of_label(label: str) -> str | None:
    if label in _ARROWS:
        return "arrow"
    label = label.lower().strip(_ARROW_MARKS)
    if label[:3] not in _beginnings():
        return "range" if label[:1].isdigit() and _RANGE.fullmatch(label) else None
    next_phrase, more_phrase = _phrases()
    return "word" if next_phrase.fullmatch(label) else "more" if more_phrase.match(label) else None


@cache
def _beginnings() -> frozenset[str]:
    """Three characters rule out most labels, which spares the regular expressions."""
    starts = {f"{word} "[:3] for name in ("next", "page", "more") for word in words(name)}
    short = [word for word in words("next") if len(word) < 3]
    return frozenset((*starts, *short, *(f"{word}{digits}"[:3] for word in short for digits in range(100))))


@cache
def _phrases() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return (
        re.compile(rf"(?:{any_of('page')} )*{any_of('next')}(?:,? ?{any_of('page')})*(?: ?\d+ ?\w*)?"),
        re.compile(rf"{any_of('more')}|(?:load|show|view|see) \d+ more"),
    )


def _button(separator: Separator) -> Separator:
    while separator.parent.flags & flag.BUTTON and separator.depth:
        separator = separator.parent
    return separator


def _sign_of_wordless(link: Separator, content: Content) -> str | None:
    size = link.end - link.start
    if size > 1 or (size and type(leaf := content.objects[link.start]) is TextObject and len(leaf.text) > 2):
        return None
    picture = content.objects[link.start].parent.element if size else link.element
    label = link.element.attr("aria-label") or link.element.attr("title") or picture.attr("alt")
    if label and len(label) <= _LONGEST_LABEL and (sign := sign_of_label(label)):
        return sign
    return "arrow" if _NEXT_PICTURE.search((picture.attr("src") or "")[-40:]) else None


@lru_cache(maxsize=5_000)
def _sign_of_name(classes: str) -> str | None:
    if found := _NEXT_NAME.search(classes):
        return None if _SOMETHING_ELSE.search(classes) else "more" if found[0].endswith("ore") else "name"
    return "arrow" if _RIGHT_ICON.search(classes) else None


def _is_off(control: Separator) -> bool:
    element = control.element
    return bool(
        element.attr("aria-disabled") == "true"
        or element.attr("disabled") is not None
        or _OFF.search(f"{control.classes} {control.parent.classes}")
        or _BACKWARDS.search(f"{element.attr('rel')} {element.attr('aria-label')} {element.attr('title')}")
    )
