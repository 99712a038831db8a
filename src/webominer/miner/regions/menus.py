"""From a menu's entries to a List tuple, through the List automaton."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from webominer.automata import Decoder, Path
from webominer.miner.regions.survey import Survey
from webominer.miner.regions.tuples import List, ListItem

_LINK, _TITLE, _COUNT, _CAPTION = {"link": 1.0}, {"title": 1.0}, {"count": 0.5}, {"caption": 0.5}


@dataclass(slots=True)
class Entry:
    """What may become one item, and the objects that it covers."""

    start: int
    end: int
    title: str
    url: str | None = None
    count: int | None = None


@lru_cache(maxsize=500)
def _decoded(decoder: Decoder, has_caption: bool, shape: tuple[tuple[bool, bool], ...]) -> Path | None:
    """Menus of one shape, such as five links, share their path. Its indexes number the entries."""
    block = [(-1, _CAPTION)] if has_caption else []
    for number, (has_link, has_count) in enumerate(shape):
        block += [(number, _LINK)] * has_link + [(number, _TITLE)] + [(number, _COUNT)] * has_count
    return decoder.decode(block)


def accept_list(
    survey: Survey, list_type: str, entries: Sequence[Entry], caption: Entry | None = None, minimum: int | None = None
) -> List | None:
    """The items are the titles on the accepting path, each with the link before it and the count after it."""
    shape = tuple((bool(entry.url), entry.count is not None) for entry in entries)
    path = _decoded(survey.tables["list"].decoder, caption is not None, shape)
    if path is None:
        return None
    fields = path.fields
    links, counts = set(fields.get("link", ())), set(fields.get("count", ()))
    kept = [(number, entries[number]) for number in fields.get("title", ())]
    if len(kept) < (minimum or survey.minimums["list"]):
        return None
    items = [
        ListItem(title=entry.title, url=entry.url if at in links else None, count=entry.count if at in counts else None)
        for at, entry in kept
    ]
    caption = caption if "caption" in fields else None
    for entry in [*entries, caption] if caption else entries:
        survey.claim(entry.start, entry.end)
    indexes = tuple((caption if caption and number < 0 else entries[number]).start for number in path.indexes)
    zone = survey.accept("list", entries[0].start, entries[-1].end, path._replace(indexes=indexes), list_type)
    return List(list_type=list_type, items=items, caption=caption.title if caption else None, zone=zone)
