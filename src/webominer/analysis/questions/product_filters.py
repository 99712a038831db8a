"""The filters that say what a product is, as tests of an offer's id."""

from functools import cached_property
from itertools import groupby

from sqlalchemy import Connection, Select, and_, false, or_, select

from webominer.analysis import fulltext, settings
from webominer.analysis.attributes import Definitions
from webominer.analysis.categories.taxonomy import taxonomy
from webominer.analysis.categories.tree import Tree
from webominer.analysis.questions.filters import COMPARISONS, Condition, Filters, listed, read_conditions
from webominer.analysis.words import key, tokens
from webominer.warehouse.competition import Test
from webominer.warehouse.rows import among
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.matching import offer_match
from webominer.warehouse.schema.questions import offer_attribute, offer_category


class Description:
    def __init__(self, connection: Connection, filters: Filters) -> None:
        self._connection, self._words = connection, filters.words or ""
        self.warnings: list[str] = []
        self.tests: list[Test] = []
        self.query: fulltext.Query = []
        if filters.words and filters.words.strip():
            self.query = fulltext.parse(filters.words, self.definitions)
            self.tests.append(offer.c.id.in_(fulltext.matching(connection, self.query)) if self.query else false())
        if brands := listed(filters.brand):
            self.tests.append(self._brands(brands))
        if categories := listed(filters.category):
            self.tests.append(self._categories(categories))
        if filters.attributes:
            self.tests += _attributes(read_conditions(filters.attributes, self.definitions))
        if filters.offer_ids is not None:
            self.tests.append(among(offer.c.id, filters.offer_ids))
        if filters.product_id is not None:
            self.tests.append(self._product(filters.product_id))

    @cached_property
    def definitions(self) -> Definitions:
        return settings.definitions(self._connection)

    def is_of_kind(self) -> list[Test]:
        """If the words name a kind of product, the test for it: monitors rank above arms for them."""
        kind = taxonomy().of_title(self._words)
        nodes = Tree(self._connection).find(kind[-1]) if kind else []
        return [_filed_in([node.id for node in nodes])] if nodes else []

    def _brands(self, names: list[str]) -> Test:
        """An offer of no known brand counts if its title starts with the name."""
        keys = [key(self.definitions["brand"].canonical(name)) for name in names]
        ids = _having("brand", offer_attribute.c.key.in_(keys))
        has_brand = _having("brand").where(offer_attribute.c.offer_id == offer.c.id).exists()
        leading: list[int] = []
        for words in filter(None, map(tokens, names)):
            named = fulltext.matching(self._connection, fulltext.exactly(words), in_name=True)
            rows = self._connection.execute(select(offer.c.id, offer.c.title).where(offer.c.id.in_(named), ~has_brand))
            leading += [id for id, title in rows if tokens(title or "")[: len(words)] == words]
        return or_(offer.c.id.in_(ids), among(offer.c.id, leading)) if leading else offer.c.id.in_(ids)

    def _categories(self, names: list[str]) -> Test:
        tree = Tree(self._connection)
        found = {name: tree.find(name) for name in names}
        self.warnings += [tree.not_found(name) for name, nodes in found.items() if not nodes]
        return _filed_in([node.id for nodes in found.values() for node in nodes])

    def _product(self, id: int) -> Test:
        own = select(offer_match.c.product_id).where(among(offer_match.c.offer_id, [id]))
        others = self._connection.scalars(select(offer_match.c.offer_id).where(offer_match.c.product_id.in_(own)))
        return among(offer.c.id, [id, *others])


def _filed_in(category_ids: list[int]) -> Test:
    return offer.c.id.in_(select(offer_category.c.offer_id).where(offer_category.c.category_id.in_(category_ids)))


def _having(name: str, *tests: Test) -> Select[int]:
    return select(offer_attribute.c.offer_id).where(offer_attribute.c.name == name, *tests)


def _attributes(conditions: list[Condition]) -> list[Test]:
    """Of one attribute, any of the equal values will do, and one value must lie within all the bounds."""
    tests: list[Test] = []
    for name, group in groupby(sorted(conditions, key=lambda it: it.attribute.name), lambda it: it.attribute.name):
        equal: list[str] = []
        unequal: list[str] = []
        bounds = []
        for attribute, comparison, value in group:
            if comparison in ("=", "!="):
                spelled = key(value) if isinstance(value, str) else attribute.show(value)
                (equal if comparison == "=" else unequal).append(spelled)
            else:
                bounds.append(COMPARISONS[comparison](offer_attribute.c.number, value))
        if name == "condition":
            tests += _condition(equal, unequal)
            continue
        if equal:
            tests.append(offer.c.id.in_(_having(name, offer_attribute.c.key.in_(equal))))
        if unequal:
            tests.append(offer.c.id.not_in(_having(name, offer_attribute.c.key.in_(unequal))))
        if bounds:
            tests.append(offer.c.id.in_(_having(name, and_(*bounds))))
    return tests


def _condition(equal: list[str], unequal: list[str]) -> list[Test]:
    """Shops say when a thing is used, and seldom when it is new."""

    def is_in(state: str) -> Test:
        if state == "new":
            return offer.c.id.not_in(_having("condition", offer_attribute.c.key != "new"))
        return offer.c.id.in_(_having("condition", offer_attribute.c.key == state))

    return [*([or_(*map(is_in, equal))] if equal else []), *(~is_in(state) for state in unequal)]
