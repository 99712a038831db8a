"""From a menu's entries to a List tuple. A shop repeats its header and its foot, so their menus are mined once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from webominer.miner.regions.survey import Accepted, Step, Survey
from webominer.miner.regions.tuples import List, ListItem
from webominer.page.objects import Separator, TextObject

_KEPT = 64
_LARGEST = 20_000
known_menus: dict[Hashable, tuple[list[List], list[Accepted], bytes]] = {}


@dataclass(slots=True)
class Entry:
    """What may become one item, and the objects that it covers."""

    start: int
    end: int
    title: str
    url: str | None = None
    count: int | None = None


def accept_list(survey: Survey, list_type: str, entries: Sequence[Entry], caption: Entry | None = None) -> list[List]:
    """One list or none. Its items are the titles on the path, each with the link before it and the count after it."""
    steps: list[Step] = [(caption.start, "caption", caption)] if caption else []
    for entry in entries:
        if entry.url:
            steps.append((entry.start, "link", entry))
        steps.append((entry.start, "title", entry))
        if entry.count is not None:
            steps.append((entry.start, "count", entry))
    start, end = (entries[0].start, entries[-1].end) if entries else (0, 0)
    counted = "" if list_type in ("breadcrumb", "pagination") else "title"
    found, linked = List(list_type=list_type, items=[], zone=survey.zones.of(start)), None
    for _, role, entry in survey.accept("list", steps, start, end, counted, list_type):
        if role == "link":
            linked = entry
        elif role == "title":
            found.items.append(ListItem(title=entry.title, url=entry.url if linked is entry else None))
            survey.claimed.add(entry.start, entry.end)
        elif role == "count" and found.items:
            found.items[-1].count = entry.count
        elif role == "caption":
            found.caption, survey.claimed[entry.start] = entry.title, 1
    return [found] if found.items else []


def mined_once(survey: Survey, zone: slice, anchors: list[Separator], mine: Callable[[], Iterable[List]]) -> list[List]:
    """The result of `mine`, with its claims, from memory if the zone's objects and links have been seen before."""
    if zone.stop - zone.start > _LARGEST:
        return list(mine())
    content = survey.content
    hrefs = tuple([each.element.attr("href") or "#" for each in anchors])
    is_rooted = all(href.startswith(("/", "#", "http", "tel:", "mailto:", "javascript:")) for href in hrefs)
    shape = tuple([leaf.text if type(leaf) is TextObject else leaf.parent.depth for leaf in content.objects[zone]])
    rules = survey.tables["list"].decoder, survey.minimums["list"], survey.zones.of(zone.start)
    key = rules, content.origin if is_rooted else content.base, hrefs, shape, bytes(survey.claimed[zone])
    if known := known_menus.get(key):
        survey.accepted += [each.moved(zone.start) for each in known[1]]
        survey.claimed[zone] = known[2]
    else:
        if len(known_menus) >= _KEPT:
            known_menus.clear()
        earlier, menus = len(survey.accepted), list(mine())
        blocks = [each.moved(-zone.start) for each in survey.accepted[earlier:]]
        known = known_menus[key] = menus, blocks, bytes(survey.claimed[zone])
    return [
        replace(menu, items=[ListItem(title=item.title, url=item.url, count=item.count) for item in menu.items])
        for menu in known[0]
    ]
