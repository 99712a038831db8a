"""All the tuples of a page other than its products."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from webominer.automata import PatternTable
from webominer.garbage import collector_paused
from webominer.miner.custom.finding import find_custom
from webominer.miner.regions.breadcrumbs import find_breadcrumb
from webominer.miner.regions.forms import find_forms
from webominer.miner.regions.lists import find_menus, find_pagination
from webominer.miner.regions.pictures import find_noise, find_pictures, find_singletons
from webominer.miner.regions.stated_total import stated_total
from webominer.miner.regions.structures import find_structures
from webominer.miner.regions.survey import Accepted, Survey
from webominer.miner.regions.texts import find_texts
from webominer.miner.regions.tuples import CustomTuple, Form, List, Noise, Singleton, Structure, Text
from webominer.page.content import Content
from webominer.page.tree import Spans

Tuple = TypeVar("Tuple")


@dataclass(slots=True)
class Regions:
    lists: list[List]
    """The breadcrumb, the pagination, then the other menus. Like the rest, each kind is in page order."""
    forms: list[Form]
    texts: list[Text]
    noise: list[Noise]
    singletons: list[Singleton]
    structures: list[Structure]
    custom: list[CustomTuple]
    stated_total: int | None
    accepted: list[Accepted]
    """The block and the accepting path behind each, for `explain`."""
    body: tuple[int, int]
    """The slice of content objects between the header and the foot."""


@collector_paused()
def mine_regions(
    content: Content,
    product_spans: Spans = (),
    product_count: int = 0,
    patterns: Sequence[PatternTable] = (),
    minimums: Mapping[str, int] | None = None,
) -> Regions:
    """The more particular a type, the earlier it claims its blocks."""
    survey = Survey(content if content.separators else content.walk(), product_spans, patterns, minimums or {})
    custom = find_custom(survey)
    lists = [*find_breadcrumb(survey), *find_pagination(survey)]
    structures = list(find_structures(survey))
    pictures = find_pictures(survey)
    noise = list(find_noise(survey, pictures))
    lists += find_menus(survey)
    forms = list(find_forms(survey))
    singletons = list(find_singletons(survey, pictures))
    texts = list(find_texts(survey))
    body = survey.zones.start, survey.zones.end
    lists = _once(lists, lambda one: (one.zone, one.list_type, one.caption, *[(x.title, x.url) for x in one.items]))
    total = stated_total(content, product_count, product_spans)
    return Regions(
        lists, _once(forms), _once(texts), noise, singletons, _once(structures), custom, total, survey.accepted, body
    )


def _once(tuples: list[Tuple], key: Callable[[Tuple], Hashable] = repr) -> list[Tuple]:
    """Pages repeat a menu or a text for narrow screens, and their pagination above and below."""
    return list({key(each): each for each in tuples}.values())
