"""The page's breadcrumb: as the markup names it, as JSON-LD states it, or as links with arrows between them."""

import re
from collections.abc import Iterator

from webominer.miner.regions.menus import Entry, accept_list
from webominer.miner.regions.survey import Survey
from webominer.miner.regions.tuples import List
from webominer.miner.regions.words import any_of, words
from webominer.page import objects as flag
from webominer.page.content import Content
from webominer.page.embedded.trails import stated_trail
from webominer.page.objects import Separator, TextObject
from webominer.page.tree import UNSEEN, is_icon, link_address, shown_text, texts_in, upwards

# "rumb" finds breadcrumb, BreadCrumb and crumbs with no folding of case, which is slow.
_NAMED = "[class*=rumb], [class*=ariane], [id*=rumb], [aria-label*=rumb], [itemtype*=rumb], [data-testid*=rumb]"
_ARROWS = frozenset((">", "»", "›", "→", ">>", "＞", "/", "\\", "::", "❯", "->"))
_MARKS = "".join(_ARROWS) + " |•·–—<‹«"
_BETWEEN = re.compile(r"\s(?:>|»|›|→|＞)\s")
_MOST_STEPS = 12
_MOST_BOXES = 200
_LARGEST_TRAIL = 400


def find_breadcrumb(survey: Survey) -> list[List]:
    shown = next((trail for trail in _shown_trails(survey) if _is_trail(trail)), [])
    stated = stated_trail(survey.content)[:_MOST_STEPS]
    if stated and not _says_more(shown, [title for title, _ in stated]):
        start, end = (shown[0].start, shown[-1].end) if shown else (survey.zones.start, survey.zones.start)
        shown = [Entry(start, end, title, url) for title, url in stated]
    return accept_list(survey, "breadcrumb", shown)


def _says_more(shown: list[Entry], stated: list[str]) -> bool:
    """Data may leave out the first or last step, but markup may hold a part alone, or run backwards."""
    titles = [step.title.lower() for step in shown]
    places = [titles.index(title.lower()) for title in stated if title.lower() in titles]
    return len(shown) > len(stated) and places == sorted(places)


def _is_trail(trail: list[Entry]) -> bool:
    return 0 < len(trail) <= _MOST_STEPS and (any(step.url for step in trail) or _starts_at_home(trail))


def _starts_at_home(trail: list[Entry]) -> bool:
    return trail[0].title.lower() in words("home")


def _shown_trails(survey: Survey) -> Iterator[list[Entry]]:
    content = survey.content
    boxes = [box for box in content.select(_NAMED) if box.depth > 1 and box.end - box.start < _LARGEST_TRAIL]
    boxes = list(filter(survey.is_free, boxes))[:_MOST_BOXES]
    for box in sorted(boxes, key=lambda box: bool(box.flags & UNSEEN)):
        lists = (inner for inner in boxes if inner.tag in ("ol", "ul", "nav") and inner.depth > box.depth)
        yield _steps(content, next((inner for inner in lists if box.start <= inner.start < box.end), box))
    for index, leaf in enumerate(content.objects[: survey.zones.end - 1]):
        if type(leaf) is TextObject and leaf.text[0] in _ARROWS and index and not leaf.parent.link:
            box = content.around(index - 1, index + (leaf.text in _ARROWS))
            is_small = content.objects[index - 1].parent.link and box.end - box.start <= 2 * _MOST_STEPS
            if is_small and survey.is_free(box) and _has_arrows_between(content, trail := _steps(content, box)):
                yield trail


def _has_arrows_between(content: Content, trail: list[Entry]) -> bool:
    """Slashes also part the links of a menu, so there the first step must be the home page."""
    if len(trail) < 2 or any(step.title.isdecimal() for step in trail):
        return False
    marks = [text.text[0] for _, text in texts_in(content, trail[0].end, trail[-1].end) if text.text[0] in _ARROWS]
    return len(marks) >= len(trail) - 1 and (_starts_at_home(trail) or (len(trail) > 2 and set(marks) <= set(">»›→＞")))


def _steps(content: Content, box: Separator) -> list[Entry]:
    steps: list[Entry] = []
    end, level = 0, None
    unseen = (UNSEEN | flag.OPTION | flag.DIALOG) & ~box.flags
    for index, text in texts_in(content, box.start, box.end):
        link = text.parent.link
        if index < end or (link or text).flags & unseen or is_icon(text):
            continue
        # A step may open a menu of its siblings, in a list inside the trail's own.
        level = _list_depth(text.parent, box) if level is None and link else level
        if level is not None and _list_depth(text.parent, box) > max(level, 1):
            continue
        end = link.end if link else index + 1
        for title in [shown_text(content, link)] if link else _BETWEEN.split(text.text):
            title = title.strip(_MARKS)
            is_caption = not (steps or link) and title[-1:] == ":"
            is_prefix = is_caption or title.lower().rstrip(":： ") in words("you_are_here")
            if any(map(str.isalnum, title)) and not is_prefix and not (steps and steps[-1].title == title):
                steps.append(Entry(index, end, title, link_address(content, link)))
    links = [at for at, step in enumerate(steps) if step.url]
    if not links:
        return steps
    # Before the links only the home page stands unlinked, and after them the current page. The rest are headings.
    first = 0 if _starts_at_home(steps) else links[0]
    page_number = re.compile(rf"{any_of('page')} \d+")
    return [step for step in steps[first : links[-1] + 2] if not page_number.fullmatch(step.title.lower())]


def _list_depth(separator: Separator, box: Separator) -> int:
    return sum(each.tag in ("ul", "ol") for each in upwards(separator, separator.depth - box.depth + 1))
