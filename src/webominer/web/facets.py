"""A search's facets, counted in the background while its offers are found."""

from collections.abc import Callable, Container
from concurrent.futures import Future
from itertools import accumulate, islice

from sqlalchemy import func

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.api.warehouse import Warehouse
from webominer.output.rows import Row
from webominer.warehouse.schema.core import offer
from webominer.web.site import Site

Facets = dict[str, list[Row]]
FACET_VALUES = 40
MOST_WIDENED = 8
_EVERY_VALUE = 10**9


class FacetCounting:
    def __init__(self, site: Site, filters: Row) -> None:
        self._site, self._filters = site, filters
        self._widened = {
            name: self._count(wider, _shop_facet if name == "shop" else _all_facets)
            for name, wider in _widened(filters).items()
        }

    def start(self, offer_ids: list[int] | None = None) -> None:
        """`offer_ids` are all the offers that pass the filters, if those are known."""
        known = {"offer_ids": offer_ids, "as_of": self._filters.get("as_of")}
        self._own = self._count(known if offer_ids else self._filters, _all_facets)

    def result(self) -> Facets:
        facets = dict(self._own.result())
        facets |= {name: counts.result().get(name, []) for name, counts in self._widened.items() if name in facets}
        return facets | {"category": _largest_first(facets["category"])}

    def _count(self, filters: Row, count: Callable[[Warehouse, Row], Facets]) -> Future[Facets]:
        given = {name: value for name, value in filters.items() if value not in (None, [])}
        return self._site.answers.current((count, repr(given)), lambda: count(self._site.warehouse, given))


def shown_values(name: str, values: list[Row], chosen: Container[str], words: str | None) -> list[Row]:
    """The commonest values that hold the words, and always those that were chosen."""
    if name == "category":
        return values
    wanted = (words or "").casefold().split()
    fitting = (each for each in values if all(word in str(each["value"]).casefold() for word in wanted))
    shown = {each["value"] for each in islice(fitting, FACET_VALUES)}
    return [each for each in values if each["value"] in shown or f"{name}={each['value']}" in chosen]


def _all_facets(warehouse: Warehouse, filters: Row) -> Facets:
    return warehouse.facets(**filters, size=_EVERY_VALUE)


def _shop_facet(warehouse: Warehouse, filters: Row) -> Facets:
    """By itself, since it needs no offer's attributes to be read."""
    others = {name: value for name, value in filters.items() if name != "words"}
    with warehouse._selection(filters.get("words"), others) as selection:
        rows = selection.connection.execute(
            selection.select(offer.c.company_id, func.count()).group_by(offer.c.company_id)
        )
        most = sorted((-count, selection.shop_names[id]) for id, count in rows.all())
    return {"shop": [{"value": shop, "count": -count} for count, shop in most]}


def _widened(filters: Row) -> dict[str, Row]:
    """A facet is counted without its own choice, so that a second brand or size can be added to the first."""
    wider = {name: filters | {name: None} for name in filters.keys() & {"brand", "shop"}}
    attributes = filters.get("attributes", [])
    for name in {text.partition("=")[0] for text in attributes[:MOST_WIDENED] if "=" in text}:
        wider[name] = filters | {"attributes": [text for text in attributes if not text.startswith(f"{name}=")]}
    return wider


def _largest_first(tree: list[Row]) -> list[Row]:
    counts = {node["value"]: node["count"] for node in tree}

    def place(node: Row) -> list[tuple[int, str]]:
        paths = accumulate(node["value"].split(SEPARATOR), lambda above, name: above + SEPARATOR + name)
        return [(-counts.get(path, 0), path) for path in paths]

    return sorted(tree, key=place)
