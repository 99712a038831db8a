"""Products in the schema.org vocabulary, whether JSON-LD, microdata or RDFa carried it."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from webominer.page.embedded import values
from webominer.page.embedded.item import Item
from webominer.tuples import Product, Review, Variant

Thing = dict[str, Any]

_PRODUCT_TYPES = frozenset(("product", "productgroup", "individualproduct", "productmodel", "someproducts"))
_PRODUCT_TYPES_IF_OFFERED = frozenset(("book", "car", "vehicle", "videogame", "softwareapplication", "musicalbum"))
_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc")
_OLD_PRICE_TYPES = ("strikethroughprice", "listprice", "msrp", "srp")
_OWN_PARTS = frozenset(("hasVariant", "isVariantOf", "offers", "review", "model", "aggregateRating"))
_MOST_PARTS = 500


def types_of(thing: Thing) -> set[str]:
    names = values.as_list(thing.get("@type") or thing.get("type"))
    return {name.rpartition("/")[2].rpartition(":")[2].lower() for name in names if isinstance(name, str)}


class Graph:
    """The things of one page, which may refer to each other by `@id`."""

    def __init__(self, roots: list[object]) -> None:
        self.types: set[str] = set()
        self._by_id: dict[str, Thing] = {}
        self._products: list[tuple[Thing, str]] = []
        stack = [(root, "") for root in reversed(roots)]
        while stack:
            value, path = stack.pop()
            if isinstance(value, list):
                stack += [(each, path) for each in reversed(value)]
            elif isinstance(value, dict):
                thing, is_product = self._note(value, path)
                stack += [
                    (each, path if key == "@graph" else f"{path[-200:]}/{key}")
                    for key, each in reversed(thing.items())
                    if isinstance(each, dict | list) and not (is_product and key in _OWN_PARTS)
                ]

    def items(self) -> list[Item]:
        return [self._item(thing, path) for thing, path in self._products]

    def _note(self, thing: Thing, path: str) -> tuple[Thing, bool]:
        types = types_of(thing)
        self.types |= types
        if isinstance(thing.get("@id"), str) and len(thing) > 2:
            self._by_id.setdefault(thing["@id"], thing)
        if "offer" in types and isinstance(offered := values.first(thing.get("itemOffered")), dict):
            offer = {key: value for key, value in thing.items() if key != "itemOffered"}
            thing = {"url": thing.get("url"), "offers": offer, **offered}
            types = types_of(thing)
        is_product = bool(types & _PRODUCT_TYPES or (types & _PRODUCT_TYPES_IF_OFFERED and "offers" in thing))
        if is_product:
            self._products.append((thing, path))
        return thing, is_product

    def _things(self, value: object) -> list[Thing]:
        things = [each for each in values.as_list(value)[:_MOST_PARTS] if isinstance(each, dict)]
        return [self._by_id.get(str(each.get("@id")), each) if len(each) <= 2 else each for each in things]

    def _thing(self, value: object) -> Thing:
        return next(iter(self._things(value)), {})

    def _item(self, thing: Thing, path: str) -> Item:
        summary = self._thing(thing.get("aggregateRating"))
        brand = thing.get("brand") or thing.get("manufacturer")
        product = Product(
            title=values.text(thing.get("name")),
            url=_link(thing.get("url")),
            image=self._image(thing.get("image")),
            brand=values.text(self._thing(brand) or brand, 80),
            sku=values.text(thing.get("sku"), 80),
            mpn=values.part_number(thing.get("mpn")),
            gtin=_gtin(thing),
            description=values.text(thing.get("description"), 5000),
            rating=values.rating(summary.get("ratingValue"), summary.get("bestRating")),
            review_count=values.count(summary.get("reviewCount")) or values.count(summary.get("ratingCount")),
            condition=values.condition(thing.get("itemCondition")),
            reviews=list(self._reviews(thing)),
        )
        for fact in self._things(thing.get("additionalProperty")):
            if (name := values.text(fact.get("name"))) and (value := values.text(str(values.first(fact.get("value"))))):
                product.specifications[name] = value
        forms = self._things(thing.get("hasVariant"))
        offers = [(offer, form) for form in (thing, *forms) for offer in self._offers(form)]
        if "price" in thing and not offers:
            offers = [(thing, thing)]
        self._add_offers(product, offers, thing)
        product.image = product.image or next((self._image(form.get("image")) for form in forms), None)
        product.url = product.url or _link(thing.get("@id"))
        ids = [product.sku, *(values.text(thing.get(key), 80) for key in ("productID", "productGroupID", "productId"))]
        amounts = [product.price, *(variant.price for variant in product.variants)]
        prices = {f"offer {place}": price for place, price in enumerate(amounts) if price}
        if product.price is None and offers:
            prices |= _both_readings(values.first(offers[0][0].get("price")))
        return Item(product, f"schema.org{path}", True, [each for each in ids if each], prices, True)

    def _offers(self, thing: Thing) -> Iterator[Thing]:
        for offer in self._things(thing.get("offers") or thing.get("Offers") or thing.get("offer")):
            inner = self._things(offer.get("offers"))
            yield from ({**offer, "lowPrice": None, "highPrice": None, **each} for each in inner)
            if not inner or not any("price" in each for each in inner):
                yield offer

    def _add_offers(self, product: Product, offers: list[tuple[Thing, Thing]], thing: Thing) -> None:
        if not offers:
            return
        variants = [self._variant(offer, form, form is thing) for offer, form in offers]
        states = {variant.availability for variant in variants}
        product.availability = next((state for state in ("InStock", "PreOrder", "OutOfStock") if state in states), None)
        priced = [(variant.price, place) for place, variant in enumerate(variants) if variant.price]
        place = min(priced)[1] if priced else 0
        offer, cheapest = offers[place][0], variants[place]
        specifications = self._things(offer.get("priceSpecification"))
        currencies = [values.currency(each.get("priceCurrency")) for each in (offer, *specifications)]
        product.currency = next(filter(None, currencies), None)
        high = values.money(values.first(offer.get("highPrice")))
        product.price = cheapest.price
        product.price_is_from = len({price for price, _ in priced} | ({high} if high and priced else set())) > 1
        for specification in filter(_is_old_price, specifications):
            old = values.money(values.first(specification.get("price")))
            product.old_price = old if old and product.price and old > product.price else None
        product.url = product.url or cheapest.url
        product.condition = product.condition or values.condition(offer.get("itemCondition"))
        product.seller = values.text(self._thing(offer.get("seller")) or offer.get("seller"), 80)
        rate = values.first(self._thing(self._thing(offer.get("shippingDetails")).get("shippingRate")).get("value"))
        product.shipping = Decimal(0) if values.number(rate) == 0 else values.money(rate)
        if len({(variant.title, variant.sku, variant.url) for variant in variants}) > 1:
            product.variants = variants
        else:
            product.sku, product.gtin = product.sku or cheapest.sku, product.gtin or cheapest.gtin

    def _variant(self, offer: Thing, form: Thing, is_whole: bool) -> Variant:
        named = self._thing(offer.get("itemOffered")) or (offer if is_whole else form)
        specified = [
            each.get("price") or each.get("minPrice")
            for each in self._things(offer.get("priceSpecification"))
            if not _is_old_price(each) and not each.keys() & {"validForMemberTier", "billingDuration"}
            if "referenceQuantity" not in each
        ]
        prices = map(values.money, map(values.first, (offer.get("price"), offer.get("lowPrice"), *specified)))
        return Variant(
            title=values.text(named.get("name")) or values.text(named.get("size")) or values.text(named.get("color")),
            price=next(filter(None, prices), None),
            sku=values.text(named.get("sku") or offer.get("sku"), 80),
            gtin=_gtin(named) or _gtin(offer),
            url=_link(offer.get("url")) or _link(named.get("url")),
            availability=values.availability(offer.get("availability")),
        )

    def _reviews(self, thing: Thing) -> Iterator[Review]:
        for review in self._things(thing.get("review") or thing.get("reviews")):
            if text := values.text(review.get("reviewBody") or review.get("description"), 5000):
                score = self._thing(review.get("reviewRating"))
                yield Review(
                    text=text,
                    rating=values.rating(score.get("ratingValue"), score.get("bestRating")),
                    author=values.text(review.get("author"), 80),
                    date=values.day(review.get("datePublished") or review.get("dateCreated")),
                )

    def _image(self, value: object) -> str | None:
        image = self._thing(values.first(value))
        return _link(image.get("url") or image.get("contentUrl") if image else value)


def _link(value: object) -> str | None:
    """Unlike a script's, these addresses are relative to the page."""
    value = values.first(value)
    if not isinstance(value, str) or not value.isprintable() or len(value) > 4000:
        return None
    return values.address(value) or (value if ("/" in value or "." in value) and " " not in value else None)


def _gtin(thing: Thing) -> str | None:
    return next(filter(None, (values.gtin(thing[key]) for key in _GTIN_KEYS if key in thing)), None)


def _is_old_price(specification: Thing) -> bool:
    return str(values.first(specification.get("priceType"))).lower().endswith(_OLD_PRICE_TYPES)


def _both_readings(price: object) -> dict[str, Decimal]:
    """ "1.250" should have three decimals, but shops also group thousands so. The visible price can tell."""
    if not isinstance(price, str) or not (grouped := values.money(price.replace(".", ""))):
        return {}
    return {"grouped": grouped, "decimal": grouped / 1000} if price[-4:-3] == "." else {}
