"""Products in a script's state, known by their shape: an object with a name and a price."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from webominer.page.embedded import values
from webominer.page.embedded.frameworks import link_references
from webominer.page.embedded.item import Item
from webominer.page.embedded.keys import Plan, plan_of
from webominer.page.embedded.scripts import parse_json
from webominer.page.embedded.state_prices import quotes
from webominer.tuples import Product, Variant

_T = TypeVar("_T")
_ADDRESS_KEYS = ("url", "src", "href", "uri", "thumbnailUrl", "large", "original", "medium", "path", "node", "edges")
MOST_ITEMS = 5000
MOST_VARIANTS = 250
_DEEPEST = 80
_DEEPEST_STRING = 6
"""How deep a string is still searched for JSON."""
_CONTAINERS = frozenset((dict, list))


def state_items(root: object, source: str, *, with_variants: bool = True) -> list[Item]:
    """At most one more than `MOST_ITEMS`. This loop meets every object of a page's state, hence its flat shape."""
    items: list[Item] = []
    seen: dict[int, object] = {}

    def visit(value: Any, path: tuple[str, ...], depth: int) -> None:
        if id(value) in seen or depth > _DEEPEST or len(items) > MOST_ITEMS:
            return
        seen[id(value)] = value
        if type(value) is list:
            for each in value:
                if type(each) in _CONTAINERS and each:
                    visit(each, path, depth + 1)
            return
        plan = plan_of(tuple(value))
        if "ROOT_QUERY" in value:
            link_references(value)
        if ("price" in plan or "variants" in plan) and (item := _item(value, plan, _group(path), with_variants)):
            items.append(item)
            return
        skipped = plan.get("skip", ())
        reads_strings = depth < _DEEPEST_STRING
        for key, each in value.items():
            if reads_strings and type(each) is str and "rice" in each and each[0] in "{[":
                each = parse_json(each)
            if type(each) in _CONTAINERS and each and key not in skipped:
                visit(each, (*path, key), depth + 1)

    if type(root) in _CONTAINERS:
        visit(root, (source,), 0)
    # `visit` refers to itself, so whatever it can reach would stay until the next garbage collection.
    found = items.copy()
    items.clear()
    seen.clear()
    return found


def _group(path: tuple[str, ...]) -> str:
    """Objects kept under their ids belong together, like those of an array."""
    return "/".join(key if key.isalpha() or not any(map(str.isdigit, key)) else "*" for key in path)


class _Fields:
    """An object's values by role, and then those of the objects that only wrap more of its fields."""

    def __init__(self, owner: dict[str, Any], plan: Plan) -> None:
        parts = [owner[key] for key in plan.get("part", ()) if type(owner[key]) is dict]
        self.owners = [(owner, plan), *((part, plan_of(tuple(part))) for part in parts)]

    def all(self, role: str) -> list[object]:
        return [owner[key] for owner, plan in self.owners if role in plan for key in plan[role]]

    def read(self, role: str, reader: Callable[[object], _T | None]) -> _T | None:
        for owner, plan in self.owners:
            for key in plan.get(role, ()):
                if owner[key] is not None and (found := reader(owner[key])) is not None:
                    return found
        return None


def _item(owner: dict[str, Any], plan: Plan, path: str, with_variants: bool) -> Item | None:
    fields = _Fields(owner, plan)
    titles = [title for title in map(_name, fields.all("title")) if title and not title.isdecimal()]
    if not titles:
        return None
    forms = next(filter(None, map(_objects, fields.all("variants"))), [])
    found = quotes(owner, "price")
    priced = owner
    if not found:
        options = [(each, form) for form in forms if (each := quotes(form, "price"))]
        found, priced = min(options, key=lambda option: option[0][0].amount, default=([], owner))
    if not found:
        return None
    former = quotes(priced, "old_price")
    lowest = min(quote.amount for quote in found)
    found = [quote for quote in found if quote.amount == lowest or all(quote.amount != old.amount for old in former)]
    price = found[0].amount
    # A written price beside a whole number shows what the number counts.
    written = {quote.amount for quote in found if quote.is_in_major_units}
    divisor = next((each for each in (1, 100, 1000) if price / each in written), None)
    olds = (quote.amount / (1 if quote.is_in_major_units else divisor or 1) for quote in former)
    price /= divisor or 1
    product = Product(
        title=max(titles, key=len) if len(titles[0]) < 12 else titles[0],
        price=price,
        currency=next((quote.currency for quote in found if quote.currency), None),
        old_price=next((old for old in olds if price < old < 20 * price), None),
        url=fields.read("url", _address),
        image=fields.read("image", _address),
        brand=fields.read("brand", _brand),
        sku=fields.read("sku", _code),
        mpn=fields.read("mpn", values.part_number),
        gtin=fields.read("gtin", values.gtin),
        description=fields.read("description", lambda value: values.text(value, 5000)),
        rating=fields.read("rating", _rating),
        review_count=fields.read("review_count", values.count) or fields.read("rating", _rating_count),
        seller=fields.read("seller", _brand),
        availability=_availability(fields),
    )
    ids = filter(None, (product.sku, *map(_code, fields.all("id")), *map(_name, fields.all("slug"))))
    item = Item(product, path, False, list(ids), {quote.key: quote.amount for quote in found}, divisor is not None)
    if with_variants:
        variants = [_variant(form, divisor or 1, item) for form in forms[:MOST_VARIANTS]]
        product.variants, item.has_more_variants = variants if len(variants) > 1 else [], len(forms) > MOST_VARIANTS
        product.gtin = product.gtin or (variants[0].gtin if len(variants) == 1 else None)
    return item


def _variant(form: dict[str, Any], divisor: int, item: Item) -> Variant:
    """Adds its old price and its ids to the item."""
    fields = _Fields(form, plan_of(tuple(form)))
    price, old = (
        next((quote.amount / (1 if quote.is_in_major_units else divisor) for quote in quotes(form, role)), None)
        for role in ("price", "old_price")
    )
    if price and old and price < old < 20 * price:
        item.old_prices.setdefault(price, old)
    variant = Variant(
        title=fields.read("title", _name),
        price=price,
        sku=fields.read("sku", _code),
        gtin=fields.read("gtin", values.gtin),
        url=fields.read("url", _address),
        availability=_availability(fields),
    )
    item.variants_by_id |= dict.fromkeys(filter(None, (variant.sku, *map(_code, fields.all("id")))), variant)
    return variant


def _objects(value: object) -> list[dict[str, Any]]:
    """The members of an array or of a GraphQL connection."""
    if isinstance(value, dict):
        value = value.get("nodes") or value.get("edges") or value.get("items")
    members = value if isinstance(value, list) else []
    return [each["node"] if isinstance(each.get("node"), dict) else each for each in members if isinstance(each, dict)]


def _inner(value: object, keys: Iterable[str]) -> Iterator[object]:
    return (value[key] for key in keys if key in value) if isinstance(value, dict) else iter(())


def _name(value: object) -> str | None:
    if isinstance(value, dict):
        value = next(_inner(value, ("name", "text", "title", "label", "value")), None)
    return values.text(value) if isinstance(value, str) else None


def _brand(value: object) -> str | None:
    name = _name(values.first(value))
    return name if name and len(name) < 60 and not name.isdecimal() and name[0] != "$" else None


def _code(value: object) -> str | None:
    return values.text(value, 80) if isinstance(value, str | int) else None


def _address(value: object, depth: int = 4) -> str | None:
    value = values.first(value)
    if isinstance(value, dict) and depth:
        return next(filter(None, (_address(each, depth - 1) for each in _inner(value, _ADDRESS_KEYS))), None)
    return values.address(value)


def _rating(value: object) -> float | None:
    if not isinstance(value, dict):
        return None if isinstance(value, list) else values.rating(value)
    score = next(
        _inner(
            value,
            (
                "average",
                "avg",
                "value",
                "score",
                *[key for key in plan_of(tuple(value)).get("rating", ()) if "review" not in key],
            ),
        ),
        None,
    )
    return values.rating(score, next(_inner(value, ("bestRating", "max", "range", "scale")), None))


def _rating_count(value: object) -> int | None:
    keys = plan_of(tuple(value)).get("review_count", ()) if isinstance(value, dict) else ()
    return next(filter(None, map(values.count, _inner(value, (*keys, "count", "total", "totalCount")))), None)


def _availability(fields: _Fields) -> str | None:
    if any(value is True for value in fields.all("sold_out")):
        return "OutOfStock"
    return fields.read(
        "in_stock",
        lambda value: ("OutOfStock", "InStock")[value] if type(value) is bool else values.availability(value),
    )
