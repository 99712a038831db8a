"""What is worked out from each offer: its attributes, categories and searchable terms."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Column, Connection, delete, insert, select

from webominer.analysis import fulltext, settings
from webominer.analysis.attributes import Attributes, read_attributes
from webominer.analysis.attributes.quantities import plain
from webominer.analysis.attributes.reading import readings
from webominer.analysis.brands import brand_of, known_brands
from webominer.analysis.categories.taxonomy import BOOKS, CategoryPath, moved, split_path, taxonomy
from webominer.analysis.categories.topics import Topics
from webominer.analysis.categories.trails import trails_of
from webominer.analysis.categories.tree import Tree
from webominer.analysis.words import key, tokens
from webominer.output.rows import Row
from webominer.warehouse.schema.core import offer, review, specification
from webominer.warehouse.schema.identity import card
from webominer.warehouse.schema.questions import (
    FACET_SEPARATOR,
    category_choice,
    offer_attribute,
    offer_category,
    offer_profile,
)

_FIELDS = ("id", "title", "brand", "sku", "mpn", "gtin", "description", "seller", "condition")
_LONGEST_BODY = 100_000
_ISBN = re.compile(r"0?97[89]\d{10}")
_TIMES = re.compile(r"\d ?[x×] ?\d|[a-z] ?[x×] ?\d+\b", re.IGNORECASE)


class Profiler:
    """Works within one writing transaction."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._definitions = settings.definitions(connection)
        self._topics = Topics(connection)
        self._tree = Tree(connection)
        self._brands: dict[str, str] = known_brands(connection)

    def profile(self, ids: Sequence[int]) -> None:
        """Replace all that was worked out from these offers."""
        connection = self._connection
        tables = self._by_offer(ids, specification.c.name, specification.c.value)
        reviews = self._by_offer(ids, review.c.text)
        choices = self._by_offer(ids, category_choice.c.path)
        cards = self._by_offer(ids, card.c.page_id, card.c.role)
        trails = trails_of(connection, {page_id for rows in cards.values() for page_id, _ in rows})
        rows: dict[Any, list[Row]] = {offer_profile: [], offer_attribute: [], offer_category: []}
        documents = []
        for it in connection.execute(select(*offer.c[_FIELDS]).where(offer.c.id.in_(ids))).all():
            title, table = it.title or "", dict(tables[it.id])
            own_trails = [
                (_without(title, it.brand, trails.get(page_id, ())), self._topics.of(page_id))
                for page_id, role in cards[it.id]
                if role != "related"
            ]
            # A carousel shows other things than its page, but seldom of another top category.
            own_trails = own_trails or [((), self._topics.of(page_id)[:1]) for page_id, _ in cards[it.id]]
            paths = [split_path(path) for (path,) in choices[it.id]] or self._paths(title, it.gtin, own_trails)
            found = self._attributes(it, table, paths[0])
            category_ids = {id for path in paths for id in self._tree.ids_down_to(path)}
            values = self._attribute_rows(it.id, found)
            rows[offer_attribute] += values
            rows[offer_category] += [{"offer_id": it.id, "category_id": id} for id in category_ids]
            facets = [f"{row['name']}={row['value']}" for row in values if row["name"] != "model"]
            rows[offer_profile].append(
                {
                    "offer_id": it.id,
                    "brand": found.get("brand", [None])[0],
                    "category_id": self._tree.ids_down_to(paths[0])[-1] if paths[0] else None,
                    "facets": FACET_SEPARATOR.join([*map(str, category_ids), *facets]),
                    **_quantity(title, self._attributes(it, {}, paths[0]) if table else found, paths[0]),
                }
            )
            prose = [it.description, it.seller, *table.values(), *(text for (text,) in reviews[it.id])]
            other = fulltext.terms_of(" ".join(filter(None, prose))[:_LONGEST_BODY]) | _category_terms(title, paths[0])
            documents.append((it.id, self._name_terms(it, found), other))
        for target, new_rows in rows.items():
            connection.execute(delete(target).where(target.c.offer_id.in_(ids)))
            if new_rows:
                connection.execute(insert(target), new_rows)
        if documents:
            fulltext.store(connection, documents)

    def _by_offer(self, ids: Sequence[int], *columns: Column[Any]) -> dict[int, list[Any]]:
        offer_id = columns[0].table.c.offer_id
        grouped = defaultdict(list)
        for row in self._connection.execute(select(offer_id, *columns).where(offer_id.in_(ids))):
            grouped[row[0]].append(row[1:])
        return grouped

    def _paths(
        self, title: str, gtin: str | None, trails: list[tuple[CategoryPath, CategoryPath]]
    ) -> list[CategoryPath]:
        """An offer's categories. The first, under which it is counted, is the one deepest in the known hierarchy."""
        is_book = _ISBN.fullmatch(gtin or "")
        paths = {taxonomy().place(trail, title, BOOKS if is_book else topic) for trail, topic in trails or [((), ())]}
        ranked = sorted(paths, key=lambda path: (-len(taxonomy().known_part(path)), -len(path), path))
        return [moved(path, self._tree.moves) for path in ranked]

    def _attributes(self, it: Any, table: dict[str, str], path: CategoryPath) -> Attributes:
        found = read_attributes(
            it.title,
            table,
            brand=brand_of(it.brand, it.title or "", self._brands, self._definitions),
            model=it.mpn,
            condition=it.condition,
            category=" ".join(path),
            definitions=self._definitions,
        )
        if "brand" in found:
            name = str(found["brand"][0])
            found["brand"] = (self._brands.get(key(name)) or name,)
        return found

    def _attribute_rows(self, id: int, found: Attributes) -> list[Row]:
        rows = []
        for name, values in found.items():
            for value in values:
                shown = self._definitions[name].show(value)
                number, spelled = (None, key(value)) if isinstance(value, str) else (value, shown)
                rows.append({"offer_id": id, "name": name, "key": spelled, "value": shown, "number": number})
        return rows

    def _name_terms(self, it: Any, found: Attributes) -> set[str]:
        title = plain((it.title or "")[:2000])
        stated = [str(value) for name in ("brand", "model") for value in found.get(name, ())]
        terms = fulltext.terms_of(" ".join(filter(None, [title, *stated, *map(key, stated), it.sku, it.gtin])))
        measures = [(attribute.name, value) for _, attribute, value, _, _ in readings(title, self._definitions)]
        measures += [(name, value) for name, values in found.items() for value in values if isinstance(value, float)]
        return terms | {fulltext.measure_term(name, value) for name, value in measures}


def _without(title: str, brand: str | None, trail: CategoryPath) -> CategoryPath:
    """A brand is no category. A product's page ends its breadcrumb with the product's name, perhaps cut short."""
    trail = tuple(name for name in trail if not _names_brand(name, brand))
    last, name = key(trail[-1]) if trail else "", key(title)
    is_name = last and name and (name in last or (last in name and not taxonomy().named(trail[-1])))
    return trail[:-1] if is_name and len(last) > min(20, len(name) / 2) else trail


def _names_brand(name: str, brand: str | None) -> bool:
    words = tokens(brand or "")
    return (
        bool(words) and tokens(name)[: len(words)] == words and not taxonomy().known_part(taxonomy().of_trail((name,)))
    )


def _category_terms(title: str, path: CategoryPath) -> set[str]:
    """So that "monitor" finds a Bildschirm among the monitors, but no keyboard that is listed with them."""
    known = taxonomy().known_part(path)
    if not taxonomy().is_kind(known) or taxonomy().rules_out(title, known):
        return set()
    return fulltext.terms_of(known[-1])


def _quantity(title: str, found: Attributes, path: CategoryPath) -> Row:
    """How much one buys, if the title leaves no doubt: "12 pack, 1.5 kg" may be the weight of one or of all."""
    counts = [float(it) for it in found.get("pack_count", ())]
    amounts = [(float(it), unit) for name, unit in (("weight", "kg"), ("volume", "l")) for it in found.get(name, ())]
    # Nobody buys a laptop or a washing machine by the kilogram, and milligrams are a dose.
    is_device = bool({"screen_size", "capacity"} & found.keys()) or taxonomy().is_sold_by_the_piece(path)
    amounts = [] if is_device else [it for it in amounts if it[0] >= 1]
    if len(counts) > 1 or len(amounts) > 1 or not (counts or amounts):
        return {"quantity": None, "quantity_unit": None}
    if amounts and (not counts or _TIMES.search(plain(title))):
        return {"quantity": amounts[0][0] / 1000 * (counts or [1])[0], "quantity_unit": amounts[0][1]}
    return {"quantity": counts[0], "quantity_unit": "piece"}
