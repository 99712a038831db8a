"""The address of a listing's following page. Each sign of it votes, and the best address wins."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from urllib.parse import urlsplit

from webominer.miner.regions.page_numbers import Place, listing_of, place_in, same_page
from webominer.miner.regions.pagers import Pager, find_pagers, is_in_pager
from webominer.miner.regions.words import any_of, words
from webominer.page.content import Content
from webominer.page.objects import Separator, TextObject

VOTES = {
    "rel": 3.0,
    "following number": 3.5,
    "word": 2.0,
    "name": 2.0,
    "arrow": 1.0,
    "more": 1.0,
    "in pager": 1.5,
    "following address": 1.5,
    "same listing": 0.5,
    "far ahead": -2.0,
    "no page number": -0.5,
}
_ENOUGH = 2.0
_ARROWS = frozenset((">", "›", "→", "⟩", "❯", "＞", "▶", "►", "▸", "»", ">>", "≫", "⇒", "➔", "➜", "->", "〉"))
_ARROW_MARKS = "".join(_ARROWS) + "<‹«← .:…|[]()"
_NEXT_NAME = re.compile(
    r"(?:(?<![a-zA-Z])next|Next|NEXT)(?![a-z])|nextpage|pagenext|nextlink|nextbtn|[lL]oad[-_]?[mM]ore"
)
_RIGHT_ICON = re.compile(r"(?:arrow|chevron|angle|caret)[-_]{0,2}(?:right|forward)|right[-_]?arrow", re.IGNORECASE)
_SOMETHING_ELSE = re.compile(
    r"slid|carousel|swiper|slick|gallery|month|calendar|next-?day|review|comment", re.IGNORECASE
)
_OFF = re.compile(r"(?<![\w:-])(?:[\w-]*[-_])?(?:disabled|inactive)(?![\w:-])", re.IGNORECASE)
_ADDRESS_ATTRIBUTE = re.compile(r"^data-.*(?:url|href|link|next|more)|^formaction$|^hx-get$|^onclick$|^value$")
_QUOTED_ADDRESS = re.compile(r"""location(?:\.href)?\s*=\s*['"]([^'"]+)""")
_BACKWARDS = re.compile(r"(?<![a-z])(?:prev|previous|last|first)(?![a-z:])", re.IGNORECASE)
_LONGEST_LABEL = 40


def next_link(content: Content) -> str | None:
    pagers = find_pagers(content)
    signs: dict[str, set[str]] = {}
    for href, found in _candidates(content, pagers):
        address = content.absolute(href)
        if address and not same_page(address, content.url) and _is_on_site(address, content.url):
            signs.setdefault(address.partition("#")[0], set()).update(found)
    here = place_in(content.url)
    votes = {}
    for address, found in signs.items():
        if (of_address := _signs_of_address(address, here, content.url, pagers)) is not None:
            votes[address] = sum(VOTES[sign] for sign in found | of_address)
    best = max(votes, key=votes.__getitem__, default=None)
    return best if best and votes[best] >= _ENOUGH else None


def _candidates(content: Content, pagers: list[Pager]) -> Iterator[tuple[str | None, set[str]]]:
    for pager in pagers:
        yield pager.following, {"following number"}
    for control, signs in _controls(content).items():
        if not _is_off(control):
            is_beside = any(p.box.parent.start <= control.start < p.box.parent.end for p in pagers)
            yield _address(control), signs | {"in pager"} if is_beside or is_in_pager(control) else signs
    for link in content.document.iter_elements("link"):
        if (link.attr("rel") or "").lower() == "next":
            yield link.attr("href"), {"rel"}


def _controls(content: Content) -> dict[Separator, set[str]]:
    """Links and buttons that say "next" or "more", in their text or their attributes."""
    found: dict[Separator, set[str]] = {}
    for leaf in content.objects:
        if type(leaf) is TextObject and len(leaf.text) <= _LONGEST_LABEL and (sign := _sign_of_label(leaf.text)):
            parent = leaf.parent
            control = parent.link or (parent.parent if parent.parent.tag == "button" else parent)
            if sign != "arrow" or control.end - control.start <= 2:
                found.setdefault(control, set()).add(sign)
    for separator in content.separators:
        if separator.classes and (sign := _sign_of_name(separator.classes)):
            if separator.end - separator.start <= 4:
                inner = next((child for child in separator.children if child.link), separator)
                found.setdefault(separator.link or inner, set()).add(sign)
        elif separator.link is separator and separator.end - separator.start <= 1:
            # A link with no words of its own is named by its attributes or by its picture's.
            element = separator.element
            label = element.attr("aria-label") or element.attr("title")
            if not label and separator.children:
                label = separator.children[0].element.attr("alt")
            if label and len(label) <= _LONGEST_LABEL and (sign := _sign_of_label(label)):
                found.setdefault(separator, set()).add(sign)
    named = set(
        content.document.select("a[rel~=next i], [data-next-url], [data-next-page], [data-next], a[id*=next i]")
    )
    for separator in [each for each in content.separators if each.element in named] if named else ():
        found.setdefault(separator, set()).add("rel" if "next" in (separator.element.attr("rel") or "") else "name")
    return found


@lru_cache(maxsize=20_000)
def _sign_of_label(label: str) -> str | None:
    if label in _ARROWS:
        return "arrow"
    label = label.lower().strip(_ARROW_MARKS)
    if label in words("next") or _next_phrase().fullmatch(label):
        return "word"
    return "more" if _more_phrase().match(label) else None


@cache
def _next_phrase() -> re.Pattern[str]:
    return re.compile(rf"(?:{any_of('page')} )*{any_of('next')}(?:,? ?{any_of('page')}| ?\d+ ?\w*)*")


@cache
def _more_phrase() -> re.Pattern[str]:
    return re.compile(rf"{any_of('more')}|(?:load|show|view|see) \d+ more")


@lru_cache(maxsize=20_000)
def _sign_of_name(classes: str) -> str | None:
    if _NEXT_NAME.search(classes):
        return None if _SOMETHING_ELSE.search(classes) else "name"
    return "arrow" if "ight" in classes and _RIGHT_ICON.search(classes) else None


def _is_off(control: Separator) -> bool:
    element = control.element
    return bool(
        element.attr("aria-disabled") == "true"
        or element.attr("disabled") is not None
        or _OFF.search(f"{control.classes} {control.parent.classes}")
        or _BACKWARDS.search(f"{element.attr('rel')} {element.attr('aria-label')} {element.attr('title')}")
    )


def _address(control: Separator) -> str | None:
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


def _is_on_site(address: str, url: str | None) -> bool:
    try:
        there, here = (urlsplit(each).hostname for each in (address, url or ""))
    except ValueError:
        return False
    return not there or not here or there.split(".")[-2:] == here.split(".")[-2:]


def _signs_of_address(address: str, here: Place | None, url: str | None, pagers: list[Pager]) -> set[str] | None:
    """None for an address that leads backwards."""
    numbered = [(n, p.current) for p in pagers for n, each in p.addresses.items() if p.current and each == address]
    if any(number <= current for number, current in numbered):
        return None
    signs = {"far ahead"} if numbered and all(number > current + 1 for number, current in numbered) else set()
    there = place_in(address)
    if there is None:
        return signs | {"no page number"}
    if url and listing_of(address) == listing_of(url):
        signs.add("same listing")
    if here is not None and here.is_offset == there.is_offset:
        step = there.number - here.number
        if step <= 0:
            return signs if numbered else None
        return signs | {"following address" if step == 1 or there.is_offset else "far ahead"}
    return signs | {"following address"} if there.is_offset or there.number <= 2 else signs
