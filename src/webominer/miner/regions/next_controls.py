"""Links and buttons that say "next" or "more", in their text, their picture or their attributes."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from webominer.miner.regions.words import any_of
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
_NAMED = "a:is([rel~=next i], [id*=next i]), [data-next-url], [data-next-page], [data-next], div[class*=load-more]"
_LONGEST_LABEL = 40


def find_controls(content: Content, is_wanted: Callable[[Separator], bool]) -> dict[Separator, set[str]]:
    """Small links and buttons, each with the signs that it bears. Those that are switched off are left out."""
    found = {
        each: signs
        for each in content.notable
        if each.link is each or (each.flags & flag.BUTTON and not each.parent.flags & flag.BUTTON)
        if each.end - each.start <= 4 and is_wanted(each) and (signs := _signs(each, content))
    }
    for control in content.select(_NAMED):
        found.setdefault(control, set()).add("rel" if "next" in (control.element.attr("rel") or "").lower() else "name")
    return {control: signs for control, signs in found.items() if not _is_off(control)}


def _signs(control: Separator, content: Content) -> set[str]:
    texts = [leaf.text for leaf in content.objects[control.start : control.end] if type(leaf) is TextObject]
    boxes = control.parent, *content.separators[control.index : min(control.index + 3, control.index_end)]
    signs = {*map(sign_of_label, texts), *[_sign_of_name(box.classes) for box in boxes if box.end - box.start <= 4]}
    if max(map(len, texts), default=0) <= 2:
        link = control.element
        picture = content.objects[control.start].parent.element if control.start < control.end else link
        spoken = sign_of_label(link.attr("aria-label") or link.attr("title") or picture.attr("alt") or "")
        signs.add(spoken or ("arrow" if _NEXT_PICTURE.search((picture.attr("src") or "")[-40:]) else None))
    return set(filter(None, signs))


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


@lru_cache(maxsize=5_000)
def sign_of_label(label: str) -> str | None:
    if label in _ARROWS:
        return "arrow"
    label = label.lower().strip(_ARROW_MARKS)
    if len(label) > _LONGEST_LABEL or _RANGE.fullmatch(label):
        return "range" if len(label) <= _LONGEST_LABEL else None
    next_phrase, more_phrase = _phrases()
    return "word" if next_phrase.fullmatch(label) else "more" if more_phrase.match(label) else None


@cache
def _phrases() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return (
        re.compile(rf"(?:{any_of('page')} )*{any_of('next')}(?:,? ?{any_of('page')})*(?: ?\d+ ?\w*)?"),
        re.compile(rf"{any_of('more')}|(?:load|show|view|see) \d+ more"),
    )


@lru_cache(maxsize=5_000)
def _sign_of_name(classes: str) -> str | None:
    if "ext" not in classes and "ore" not in classes and "right" not in classes:
        return None
    if found := _NEXT_NAME.search(classes):
        return None if _SOMETHING_ELSE.search(classes) else "more" if found[0].endswith("ore") else "name"
    return "arrow" if _RIGHT_ICON.search(classes) else None


def _is_off(control: Separator) -> bool:
    element = control.element
    is_disabled = element.attr("aria-disabled") == "true" or element.attr("disabled") is not None
    spoken = f"{element.attr('rel')} {element.attr('aria-label')} {element.attr('title')}"
    return bool(is_disabled or _OFF.search(f"{control.classes} {control.parent.classes}") or _BACKWARDS.search(spoken))
