"""All the tuples of a page other than its products."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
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
from webominer.miner.regions.survey import Survey
from webominer.miner.regions.texts import find_texts
from webominer.page.content import Content
from webominer.page.tree import Spans

Tuple = TypeVar("Tuple")


class Regions:
    """Each kind is in page order, but `lists` begins with the breadcrumb and the pagination."""

    @collector_paused()
    def __init__(
        self,
        content: Content,
        cards: Spans = (),
        product_count: int = 0,
        patterns: Sequence[PatternTable] = (),
        minimums: Mapping[str, int] | None = None,
    ) -> None:
        """The more particular a type, the earlier it claims its blocks."""
        survey = Survey(content if content.separators else content.walk(), cards, patterns, minimums or {})
        self.custom = find_custom(survey)
        lists = [*find_breadcrumb(survey), *find_pagination(survey)]
        self.structures = _once(find_structures(survey))
        pictures = find_pictures(survey)
        self.noise = list(find_noise(survey, pictures))
        lists += find_menus(survey)
        self.lists = _once(lists, lambda x: (x.zone, x.list_type, x.caption, *[(i.title, i.url) for i in x.items]))
        self.forms = _once(find_forms(survey))
        self.singletons = list(find_singletons(survey, pictures))
        self.texts = _once(find_texts(survey))
        self.stated_total = stated_total(content, product_count, cards)
        self.accepted = survey.accepted
        """The block and the accepting path behind each tuple, for `explain`."""
        self.body = survey.zones.start, survey.zones.end
        """The slice of content objects between the header and the foot."""


def _once(tuples: Iterable[Tuple], key: Callable[[Tuple], Hashable] = repr) -> list[Tuple]:
    """Pages repeat a menu or a text for narrow screens, and their pagination above and below."""
    return list({key(each): each for each in tuples}.values())
