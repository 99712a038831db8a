"""What a list page is about. Its products take that category when their own titles name none."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection, select

from webominer.analysis.categories.taxonomy import CategoryPath, taxonomy
from webominer.analysis.categories.trails import folder_words, searched_words
from webominer.warehouse.keys import CATALOGUE
from webominer.warehouse.schema.core import offer, page
from webominer.warehouse.schema.identity import card

_SAMPLE = 60


class Topics:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._by_page: dict[int, CategoryPath] = {}

    def of(self, page_id: int) -> CategoryPath:
        if page_id not in self._by_page:
            self._by_page[page_id] = self._read(page_id)
        return self._by_page[page_id]

    def _read(self, page_id: int) -> CategoryPath:
        it = self._connection.execute(
            select(*page.c["url", "title", "kind", "listing_key"]).filter_by(id=page_id)
        ).one()
        if it.kind != "list" or it.listing_key in (None, CATALOGUE):
            return ()
        listed = select(offer.c.title).join(card, card.c.offer_id == offer.c.id).order_by(card.c.id).limit(_SAMPLE)
        titles = self._connection.scalars(listed.where(card.c.listing_key == it.listing_key)).all()
        return _topic(it.url or "", it.title or "", [title or "" for title in titles])


def _topic(url: str, heading: str, titles: Sequence[str]) -> CategoryPath:
    """What most titles name, or what the page's title and address name unless the titles speak against it."""
    kinds = [kind for title in titles if (kind := taxonomy().of_title(title))]
    searched, folders = searched_words(url), folder_words(url)
    about = " / ".join(searched or [heading, *folders])  # a search page's title may be that of the whole shop
    mentioned = taxonomy().mentioned(about)
    # A home page's title names the shop's best-known goods, and "Monitor arms" are no monitors.
    is_vague = not (searched or folders) or taxonomy().is_accessory(about)
    of_page = _commonest(mentioned, 0.65 * len(mentioned))[: 1 if is_vague else None]
    while len(kinds) > 2 and sum(kind[: len(of_page)] == of_page for kind in kinds) < len(kinds) / 2:
        of_page = of_page[:-1]
    of_titles = _commonest(kinds, max(3, (0.5 if of_page else 0.3) * len(titles), 0.85 * len(kinds)))
    return max(of_titles, of_page, key=len)


def _commonest(paths: Sequence[CategoryPath], least: float) -> CategoryPath:
    """The deepest category that holds at least so many of the paths."""
    counts = Counter(path[:end] for path in paths for end in range(1, len(path) + 1))
    return max((path for path, count in counts.items() if count >= least), key=len, default=())
