"""A shop shows the same header and foot on every page, so the menus in them are mined once."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from webominer.miner.regions.survey import Accepted, Survey
from webominer.miner.regions.tuples import List, ListItem
from webominer.page.objects import Separator, TextObject

_KEPT = 64
_LARGEST = 20_000
_known: dict[Hashable, tuple[list[List], list[Accepted], bytes]] = {}


def forget() -> None:
    _known.clear()


def mined_once(survey: Survey, zone: range, anchors: list[Separator], mine: Callable[[], Iterable[List]]) -> list[List]:
    """The result of `mine`, with its claims, from memory if the zone's objects and links have been seen before."""
    if len(zone) > _LARGEST:
        return list(mine())
    content, span = survey.content, slice(zone.start, zone.stop)
    hrefs = tuple([each.element.attr("href") or "#" for each in anchors])
    is_rooted = all(href.startswith(("/", "#", "http", "tel:", "mailto:", "javascript:")) for href in hrefs)
    shape = tuple([leaf.text if type(leaf) is TextObject else leaf.parent.depth for leaf in content.objects[span]])
    rules = survey.tables["list"].decoder, survey.minimums["list"], survey.zones.of(zone.start)
    key = rules, content.origin if is_rooted else content.base, hrefs, shape, bytes(survey.claimed[span])
    if known := _known.get(key):
        survey.accepted += [each.moved(zone.start) for each in known[1]]
        survey.claimed[span] = known[2]
    else:
        earlier, menus = len(survey.accepted), list(mine())
        known = menus, [each.moved(-zone.start) for each in survey.accepted[earlier:]], bytes(survey.claimed[span])
        if len(_known) >= _KEPT:
            forget()
        _known[key] = known
    return [
        replace(menu, items=[ListItem(title=item.title, url=item.url, count=item.count) for item in menu.items])
        for menu in known[0]
    ]
