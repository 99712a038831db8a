"""How many of the selected offers have each category, brand, shop and attribute value."""

from collections import Counter, defaultdict
from decimal import Decimal

from sqlalchemy import func, select, type_coerce

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.analysis.categories.tree import Tree
from webominer.analysis.rows import Row
from webominer.analysis.selection import Selection
from webominer.warehouse.schema.columns import Money
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.questions import FACET_SEPARATOR, offer_profile


def facets(selection: Selection, size: int) -> dict[str, list[Row]]:
    terms = selection.terms
    own = select(offer_profile.c.facets).where(offer_profile.c.offer_id == offer.c.id).scalar_subquery()
    groups = (offer.c.company_id, terms.c.availability, terms.c.currency)
    bounds = [type_coerce(bound(terms.c.price), Money()) for bound in (func.min, func.max)]
    query = selection.select(*groups, func.count(), *bounds, func.aggregate_strings(own, FACET_SEPARATOR))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    prices: dict[str, list[Decimal]] = defaultdict(list)
    values: Counter[str] = Counter()
    for company_id, availability, currency, count, low, high, joined in selection.connection.execute(
        query.group_by(*groups)
    ):
        counts["shop"][selection.shop_names[company_id]] += count
        counts["availability"].update({availability: count} if availability else {})
        if currency and low is not None:
            counts["currency"][currency] += count
            prices[currency] += [low, high]
        values.update((joined or "").split(FACET_SEPARATOR))
    for spelled, count in values.items():
        name, is_attribute, value = spelled.partition("=")
        if is_attribute:
            counts[name][value] = count
    result = {"category": _tree(selection, values)}
    for name in dict.fromkeys(["brand", "shop", "availability", "currency", *selection.description.definitions]):
        most = sorted(counts[name].items(), key=lambda it: (-it[1], it[0]))[:size]
        if most or name in ("brand", "shop", "availability", "currency"):
            result[name] = [{"value": value, "count": count} for value, count in most]
    for item in result["currency"]:
        item |= {"low": min(prices[item["value"]]), "high": max(prices[item["value"]])}
    return result


def _tree(selection: Selection, counts: Counter[str]) -> list[Row]:
    nodes = sorted(Tree(selection.connection).nodes.values(), key=lambda node: [name.casefold() for name in node.path])
    return [
        {"value": SEPARATOR.join(path), "count": counts[str(id)], "name": path[-1], "depth": len(path)}
        for id, path in nodes
        if counts[str(id)]
    ]
