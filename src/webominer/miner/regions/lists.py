"""Menus: links or tick boxes that stand side by side, typed as navigation, pagination or facet."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import pairwise

from webominer.miner.regions.menus import Entry, accept_list, mined_once
from webominer.miner.regions.next_controls import sign_of_label
from webominer.miner.regions.pagers import find_pagers, is_in_pager
from webominer.miner.regions.survey import Survey
from webominer.miner.regions.tuples import List
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.objects import FormObject, Separator, TextObject
from webominer.page.tree import INLINE, UNSEEN, link_address, names, shown_text, texts_in, upwards

_FACET_NAME = re.compile(r"facet|filt(?:er|r)|refine|narrow|layered", re.IGNORECASE)
_COUNT = re.compile(r"[(\[]? ?(\d{1,3}(?:[., ]\d{3}){1,2}|\d{1,7}) ?(?:items?|products?)? ?[)\]]?")
_COUNTED_TITLE = re.compile(r"(.+?) ?[(\[] ?(\d{1,3}(?:[., ]\d{3}){1,2}|\d{1,7})(?: items?| products?)? ?[)\]]")
_MENU_TAGS = ("ul", "ol", "form", "body", "p")
_LONGEST_TITLE = 90
_LONGEST_CAPTION = 50
_MOST_LEVELS = 5
_LARGEST_WRAPPER = 10


def find_pagination(survey: Survey) -> Iterator[List]:
    for pager in find_pagers(survey.content, survey.claimed):
        box = pager.box
        # The arrows often stand just outside the row of numbers.
        for outer in upwards(box.parent, 2):
            if outer.end - outer.start <= pager.box.end - pager.box.start + 4 and is_in_pager(outer, 1):
                box = outer
        if survey.is_free(box):
            yield from accept_list(survey, "pagination", _pager_entries(survey.content, box))


def _pager_entries(content: Content, box: Separator) -> list[Entry]:
    entries: list[Entry] = []
    for index, text in texts_in(content, box.start, box.end):
        link = text.parent.link
        if link is None and text.text.strip("[]| ").isdecimal():
            entries.append(Entry(index, index + 1, text.text.strip("[]| ")))
        elif link and not (entries and index < entries[-1].end):
            entries.append(Entry(link.start, link.end, shown_text(content, link), link_address(content, link)))
    return entries


def find_menus(survey: Survey) -> Iterator[List]:
    every = [each for each in survey.content.notable if each.link is each or each.tag == "label"]
    edges = 0, survey.zones.start, survey.zones.end, len(survey.content.objects)
    for place, (start, end) in enumerate(pairwise(edges)):
        anchors = [each for each in every if start <= each.start < end]
        mine = partial(_menus, survey, anchors)
        yield from mine() if place == 1 else mined_once(survey, slice(start, end), anchors, mine)


def _menus(survey: Survey, anchors: list[Separator]) -> Iterator[List]:
    for box, members in _groups(survey, anchors):
        entries = [entry for _, entry in members]
        is_pager = len(members) <= 4 and is_in_pager(box, 3) and any(sign_of_label(entry.title) for entry in entries)
        if not is_pager and (len(members) < survey.minimums["list"] or _is_prose(survey, box, entries)):
            continue
        if entries[0].start < survey.first_product < entries[-1].start:
            continue  # Strays from both sides of the listing.
        _add_counts(survey, entries, box.end)
        list_type = "pagination" if is_pager else "facet" if _is_facet(survey, box, members) else "navigation"
        if list_type == "navigation" and not any(anchor.tag == "a" for anchor, _ in members):
            continue  # Tick boxes that filter nothing are a form's.
        yield from accept_list(
            survey, list_type, entries, None if is_pager else _caption(survey, box, entries[0].start)
        )


def _groups(survey: Survey, anchors: list[Separator]) -> list[tuple[Separator, list[tuple[Separator, Entry]]]]:
    """Each anchor rises until it meets others. A submenu meets its own first, so it stays a list of its own."""
    waiting: dict[Separator, list[tuple[Separator, Entry]]] = {}
    claimed, end = survey.claimed, 0
    for anchor in anchors:
        if anchor.start >= end and not claimed[anchor.start] and (entry := _entry(survey.content, anchor)):
            waiting.setdefault(anchor.parent, []).append((anchor, entry))
            end = anchor.end
    groups = []
    latest = sorted(-box.index for box in waiting)
    while latest:
        members = waiting[box := survey.content.separators[-heappop(latest)]]
        ends_menu = box.depth == 0 or box.tag == "nav" or (box.tag in _MENU_TAGS and len(box.children) > 1)
        if ends_menu or len(members) >= max(survey.minimums["list"], 2):
            groups.append((box, sorted(members, key=lambda member: member[1].start)))
        elif rising := [member for member in members if _may_rise(member[0], box)]:
            if box.parent not in waiting:
                heappush(latest, -box.parent.index)
            waiting.setdefault(box.parent, []).extend(rising)
    return sorted(groups, key=lambda group: group[1][0][1].start)


def _may_rise(anchor: Separator, box: Separator) -> bool:
    """Out of a small wrapper, or out of an item that it opens above a submenu; never out of a part of the page."""
    if anchor.depth - box.depth >= _MOST_LEVELS or box.end - box.start <= _LARGEST_WRAPPER:
        return anchor.depth - box.depth < _MOST_LEVELS
    is_item = box.tag == "li" or any(child is not box and child.path == box.path for child in box.parent.children[:3])
    return is_item and box.depth > 2 and anchor.start - box.start <= 2


def _entry(content: Content, anchor: Separator) -> Entry | None:
    texts = [leaf for leaf in content.objects[anchor.start : anchor.end] if type(leaf) is TextObject]
    title, count = texts[0].text if len(texts) == 1 else shown_text(content, anchor) if len(texts) <= 5 else "", None
    if not 0 < len(title) <= _LONGEST_TITLE:
        return None
    if title[-1] in ")]" and (counted := _COUNTED_TITLE.fullmatch(title)):
        title, count = counted[1], _whole(counted[2])
    elif len(texts) > 1 and (counted := _COUNT.fullmatch(texts[-1].text)) and title.endswith(f" {counted[0]}"):
        title, count = title.removesuffix(f" {counted[0]}"), _whole(counted[1])
    link = anchor.link or texts[0].parent.link
    is_item = link or _has_tick_box(content, anchor)
    return Entry(anchor.start, anchor.end, title, link_address(content, link), count) if is_item else None


def _has_tick_box(content: Content, label: Separator) -> bool:
    near = content.objects[max(label.start - 1, 0) : label.end + 1]
    return any(type(leaf) is FormObject and leaf.parent.element.attr("type") in ("checkbox", "radio") for leaf in near)


def _whole(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))


def _add_counts(survey: Survey, entries: list[Entry], end: int) -> None:
    """A count may follow its link."""
    for entry, limit in zip(entries, [*(entry.start for entry in entries[1:]), end], strict=True):
        if entry.end < limit and entry.count is None and not survey.claimed[entry.end]:
            after = survey.content.objects[entry.end]
            if type(after) is TextObject and not after.parent.link and (found := _COUNT.fullmatch(after.text)):
                entry.count, entry.end = _whole(found[1]), entry.end + 1


def _is_prose(survey: Survey, box: Separator, entries: list[Entry]) -> bool:
    """Links in running text, or one in each teaser, are no menu."""
    if box.flags & flag.NAVIGATION or entries[-1].end - entries[0].start == len(entries):
        return False
    texts = texts_in(survey.content, entries[0].start, entries[-1].end)
    loose = (text for at, text in texts if not (text.parent.link or survey.claimed[at] or text.flags & UNSEEN))
    between = sum(len(text.text) for text in loose if len(text.text) > 20)
    return between > sum(len(entry.title) for entry in entries)


def _is_facet(survey: Survey, box: Separator, members: list[tuple[Separator, Entry]]) -> bool:
    if sum(entry.count is not None for _, entry in members) * 2 > len(members):
        return True
    # A name that covers most of the page, such as "has-filters", says nothing of this menu.
    near = (outer for outer in upwards(box, 7) if outer.end - outer.start < 0.8 * len(survey.content.objects))
    if not box.flags & (flag.HEADER | flag.FOOT) and any(_names_facet(names(outer)) for outer in near):
        return True
    here = (survey.content.url or "").partition("?")[0] + "?"
    return survey.zones.of(box.start) == "body" and all((entry.url or "").startswith(here) for _, entry in members)


@lru_cache(maxsize=5_000)
def _names_facet(name: str) -> bool:
    return _FACET_NAME.search(name) is not None and "backdrop" not in name


def _caption(survey: Survey, box: Separator, first: int) -> Entry | None:
    """The short text just before the first item, where it opens the element that holds the menu."""
    for index in range(first - 1, max(first - 5, -1), -1):
        text = survey.content.objects[index]
        if type(text) is TextObject and len(text.text) > 1 and not text.flags & flag.SCREEN_READER:
            if _COUNT.fullmatch(text.text):
                continue
            holder = next((outer for outer in upwards(box, 6) if outer.start <= index), None)
            owner = text.parent
            while owner.tag in INLINE and owner.parent.end - owner.parent.start == 1 and owner.depth:
                owner = owner.parent
            opens = holder is not None and index - holder.start <= 2
            is_heading = text.flags & flag.HEADING or owner.tag in ("dt", "legend", "summary")
            is_near = holder and survey.zones.of(index) == survey.zones.of(first)
            is_caption = len(text.text) <= _LONGEST_CAPTION and is_near and (opens or is_heading)
            return Entry(index, index + 1, text.text.rstrip(":： ") or text.text) if is_caption else None
    return None
