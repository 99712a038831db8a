"""How many of the selected offers have each category, brand, shop and attribute value."""

from collections import Counter, defaultdict
from decimal import Decimal

from sqlalchemy import func, type_coerce

from webominer.analysis.categories.taxonomy import SEPARATOR
from webominer.analysis.categories.tree import Tree
from webominer.analysis.questions.selection import Selection
from webominer.output.rows import Row
from webominer.warehouse.schema.columns import Money
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.questions import FACET_SEPARATOR, offer_profile

_OFFER_SEPARATOR = "\x1e"


def facets(selection: Selection, size: int) -> dict[str, list[Row]]:
    connection, terms = selection.connection, selection.terms
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    prices: dict[str, list[Decimal]] = defaultdict(list)
    groups = (*terms.c["currency", "availability"], offer.c.company_id)
    bounds = [type_coerce(bound(terms.c.price), Money()) for bound in (func.min, func.max)]
    query = selection.select(*groups, func.count(), *bounds).group_by(*groups)
    for currency, availability, company_id, count, low, high in connection.execute(query):
        counts["shop"][selection.shop_names[company_id]] += count
        counts["availability"].update({availability: count} if availability else {})
        if currency and low is not None:
            counts["currency"][currency] += count
            prices[currency] += [low, high]
    values = _profile_values(selection)
    for spelled, count in values.items():
        name, is_attribute, value = spelled.partition("=")
        if is_attribute:
            counts[name][value] = count
    if conditions := counts.get("condition"):
        # As in the filter, an offer that states no condition is new.
        conditions["new"] += counts["shop"].total() - conditions.total()
        counts["condition"] = +conditions
    result = {"category": _tree(selection, values)}
    for name in dict.fromkeys(["brand", "shop", "availability", "currency", *selection.description.definitions]):
        most = sorted(counts[name].items(), key=lambda it: (-it[1], it[0]))[:size]
        if most or name in ("brand", "shop", "availability", "currency"):
            result[name] = [{"value": value, "count": count} for value, count in most]
    for item in result["currency"]:
        item |= {"low": min(prices[item["value"]]), "high": max(prices[item["value"]])}
    return result


def _profile_values(selection: Selection) -> Counter[str]:
    """Counts of category ids and of attributes as name=value. One string is much quicker to fetch than many rows."""
    query = selection.select(func.aggregate_strings(offer_profile.c.facets, _OFFER_SEPARATOR))
    joined = selection.connection.scalar(query.join(offer_profile, offer_profile.c.offer_id == offer.c.id)) or ""
    values: Counter[str] = Counter()
    for profile, count in Counter(joined.split(_OFFER_SEPARATOR)).items():
        for value in profile.split(FACET_SEPARATOR):
            values[value] += count
    return values


def _tree(selection: Selection, counts: Counter[str]) -> list[Row]:
    nodes = sorted(Tree(selection.connection).nodes.values(), key=lambda node: [name.casefold() for name in node.path])
    return [
        {"value": SEPARATOR.join(path), "count": counts[str(id)], "name": path[-1], "depth": len(path)}
        for id, path in nodes
        if counts[str(id)]
    ]
