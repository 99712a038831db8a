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
_NAMED = "a[rel~=next i], a[id*=next i], [data-next-url], [data-next-page], [data-next], div[class*=load-more]"
_LONGEST_LABEL = 40


def clickables(content: Content) -> list[Separator]:
    """Links and buttons with few objects in them. They are a small part of a page, so the searches start here."""
    button = flag.BUTTON
    return [
        each
        for each in content.notable
        if (each.link is each or (each.flags & button and not each.parent.flags & button))
        and each.end - each.start <= 4
    ]


def find_controls(content: Content, candidates: list[Separator]) -> dict[Separator, set[str]]:
    """Each with the signs that it bears. Those that are switched off are left out."""
    objects, beginnings = content.objects, _beginnings()
    # Most links end in ordinary words and have an ordinary class. This pass over them is the hot one.
    unusual = [
        each
        for each in candidates
        if each.start == each.end
        or type(last := objects[each.end - 1]) is not TextObject
        or (beginning := last.text[:3].lower()) in beginnings
        or not beginning.isalpha()
        or _may_say_next(each.classes)
        or _may_say_next(each.parent.classes)
    ]
    found = {control: signs for control in unusual if (signs := _signs(control, content))}
    named = set(content.document.select(_NAMED))
    boxes = [each for each in candidates if each.element in named] if named else []
    for control in (
        boxes if len(boxes) == len(named) else [each for each in content.separators if each.element in named]
    ):
        found.setdefault(control, set()).add("rel" if "next" in (control.element.attr("rel") or "").lower() else "name")
    return {control: signs for control, signs in found.items() if not _is_off(control)}


def _may_say_next(classes: str) -> bool:
    return "next" in classes or "Next" in classes


def _signs(control: Separator, content: Content) -> set[str]:
    signs = set()
    is_wordless = True
    for leaf in content.objects[control.start : control.end]:
        if type(leaf) is TextObject:
            is_wordless = is_wordless and len(leaf.text) <= 2
            if len(leaf.text) <= _LONGEST_LABEL and (sign := sign_of_label(leaf.text)):
                signs.add(sign)
    if is_wordless and (sign := _sign_of_wordless(control, content)):
        signs.add(sign)
    for box in (control, control.parent, *control.children[:2]):
        classes = box.classes
        may_name = ("ext" in classes or "ore" in classes or "right" in classes) and box.end - box.start <= 4
        if may_name and (sign := _sign_of_name(classes)):
            signs.add(sign)
    return signs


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


def _sign_of_wordless(link: Separator, content: Content) -> str | None:
    picture = content.objects[link.start].parent.element if link.start < link.end else link.element
    label = link.element.attr("aria-label") or link.element.attr("title") or picture.attr("alt")
    if label and len(label) <= _LONGEST_LABEL and (sign := sign_of_label(label)):
        return sign
    source = (picture.attr("src") or "")[-40:]
    return "arrow" if ("next" in source or "more" in source) and _NEXT_PICTURE.search(source) else None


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
