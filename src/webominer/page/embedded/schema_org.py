"""Products in the schema.org vocabulary, whether JSON-LD, microdata or RDFa carried it."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from webominer import addresses
from webominer.page.embedded import values
from webominer.page.embedded.item import Item
from webominer.page.embedded.offer_prices import OfferPrices, Thing, amount_of, offer_prices
from webominer.tuples import Product, Review, Variant

_PRODUCT_TYPES = frozenset(("product", "productgroup", "individualproduct", "productmodel", "someproducts"))
_PRODUCT_TYPES_IF_OFFERED = frozenset(("book", "car", "vehicle", "videogame", "softwareapplication", "musicalbum"))
_GTIN_KEYS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc", "hasGS1DigitalLink")
_OF_THE_GROUP = ("name", "brand", "manufacturer", "description", "image", "aggregateRating", "review")
_OWN_PARTS = frozenset(("hasVariant", "isVariantOf", "offers", "review", "model", "aggregateRating"))
MOST_PARTS = 500


def types_of(thing: Thing) -> set[str]:
    names = values.as_list(thing.get("@type") or thing.get("type"))
    return {name.rpartition("/")[2].rpartition(":")[2].lower() for name in names if isinstance(name, str)}


class Graph:
    """The things of one page, which may refer to each other by `@id`."""

    def __init__(self, roots: list[object], day: date) -> None:
        self._day = day
        self.types: set[str] = set()
        self.countries: set[str] = set()
        """Those of the postal addresses, as they are written."""
        self.breadcrumbs: list[Thing] = []
        self.has_more_parts = False
        self._by_id: dict[str, Thing] = {}
        self._products: list[tuple[Thing, str]] = []
        stack = [(root, "") for root in reversed(roots)]
        while stack:
            value, path = stack.pop()
            if isinstance(value, list):
                stack += [(each, path) for each in reversed(value) if each and isinstance(each, dict | list)]
            elif isinstance(value, dict):
                thing, is_product = self._note(value, path)
                stack += [
                    (each, path if key == "@graph" else f"{path[-200:]}/{key}")
                    for key, each in reversed(thing.items())
                    if isinstance(each, dict | list) and not (is_product and key in _OWN_PARTS)
                ]

    def items(self) -> list[Item]:
        return [self._item(thing, path) for thing, path in self._grouped()]

    def _grouped(self) -> list[tuple[Thing, str]]:
        """Variants that name their group become its parts. A lone one stays, and takes what the group says of it."""
        members: dict[str, list[Thing]] = {}
        for thing, _ in self._products:
            if name := self._group_name(thing):
                members.setdefault(name, []).append(thing)
        groups = {name: thing for thing, _ in self._products for name in _names(thing) if name in members}
        found: dict[object, tuple[Thing, str]] = {}
        for thing, path in self._products:
            name = self._group_name(thing) or next((name for name in _names(thing) if name in members), None)
            if name is None:
                found[id(thing)] = thing, path
            elif name not in found:
                forms, group = members[name], groups.get(name) or self._thing(thing.get("isVariantOf"))
                shared = {key: group[key] for key in _OF_THE_GROUP if key in group}
                if len(forms) == 1 and "hasVariant" not in groups.get(name, ()):
                    found[name] = shared | forms[0], path
                else:
                    shared = {key: forms[0][key] for key in _OF_THE_GROUP if key in forms[0]}
                    listed = [each for each in self._things(group.get("hasVariant")) if each not in forms[:MOST_PARTS]]
                    found[name] = shared | group | {"hasVariant": listed + forms}, path
        return list(found.values())

    def _group_name(self, thing: Thing) -> str | None:
        group = values.first(thing.get("isVariantOf"))
        names = [*_names(group), values.text(group.get("name"))] if isinstance(group, dict) else [values.text(group)]
        return next(filter(None, names), None) or values.text(thing.get("inProductGroupWithID"))

    def _note(self, thing: Thing, path: str) -> tuple[Thing, bool]:
        types = types_of(thing)
        self.types |= types
        if "breadcrumblist" in types:
            self.breadcrumbs.append(thing)
        if "addressCountry" in thing and "definedregion" not in types:
            self.countries.add(values.text(thing["addressCountry"]) or "")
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
        if value is None:
            return []
        self.has_more_parts |= len(values.as_list(value)) > MOST_PARTS
        things = [each for each in values.as_list(value)[:MOST_PARTS] if isinstance(each, dict)]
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
        old_prices = self._add_offers(product, offers, thing) if offers else {}
        product.image = product.image or next((self._image(form.get("image")) for form in forms), None)
        product.url = product.url or _link(thing.get("@id"))
        ids = [product.sku, *(values.text(thing.get(key), 80) for key in ("productID", "productGroupID", "productId"))]
        amounts = [product.price, *(variant.price for variant in product.variants)]
        prices = {f"offer {place}": price for place, price in enumerate(amounts) if price}
        if product.price is None and offers:
            offer = offers[0][0]
            for each in (offer, *self._things(offer.get("priceSpecification"))):
                prices |= _both_readings(values.first(each.get("price")))
        item = Item(product, f"schema.org{path}", True, [each for each in ids if each], prices, True, old_prices)
        asked = [addresses.parameters(each.url or "").values() for each in product.variants]
        for variant, names in zip(product.variants, asked, strict=True):
            own = (name for name in names if sum(name in others for others in asked[:3]) < 2)
            item.variants_by_id |= dict.fromkeys(filter(None, (variant.sku, *own)), variant)
        return item

    def _offers(self, thing: Thing) -> Iterator[Thing]:
        for offer in self._things(thing.get("offers") or thing.get("Offers") or thing.get("offer")):
            inner = self._things(offer.get("offers"))
            yield from ({**offer, "lowPrice": None, "highPrice": None, **each} for each in inner)
            if not inner or not any("price" in each for each in inner):
                yield offer

    def _add_offers(self, product: Product, offers: list[tuple[Thing, Thing]], thing: Thing) -> dict[Decimal, Decimal]:
        """Returns the old price that goes with each price."""
        # A used or a hired one is not the product that the new ones are.
        offers = [pair for pair in offers if _is_plain_sale(pair[0])] or offers
        prices = [offer_prices(offer, self._things, self._day) for offer, _ in offers]
        variants = [self._variant(*pair, pair[1] is thing, each) for pair, each in zip(offers, prices, strict=True)]
        states = {variant.availability for variant in variants}
        product.availability = next((state for state in ("InStock", "PreOrder", "OutOfStock") if state in states), None)
        currency = next((each.currency for each in prices if each.price), None) or prices[0].currency
        priced = [
            (each.price, at) for at, each in enumerate(prices) if each.price and each.currency in (currency, None)
        ]
        place = min(priced)[1] if priced else 0
        offer, cheapest, own = offers[place][0], variants[place], prices[place]
        high = amount_of(offer.get("highPrice"), currency)
        product.price, product.currency, product.old_price = own.price, currency, own.old_price
        product.unit_price, product.unit, product.shipping = own.unit_price, own.unit, own.shipping
        product.price_is_from = len({price for price, _ in priced} | ({high} if high and priced else set())) > 1
        product.url = product.url or cheapest.url
        product.condition = product.condition or values.condition(offer.get("itemCondition"))
        product.seller = values.text(self._thing(offer.get("seller")) or offer.get("seller"), 80)
        if len({(variant.title, variant.sku, variant.url) for variant in variants}) > 1:
            product.variants = variants
        else:
            product.sku, product.gtin = product.sku or cheapest.sku, product.gtin or cheapest.gtin
        return {each.price: each.old_price for each in prices if each.price and each.old_price}

    def _variant(self, offer: Thing, form: Thing, is_whole: bool, prices: OfferPrices) -> Variant:
        named = self._thing(offer.get("itemOffered")) or (offer if is_whole else form)
        return Variant(
            title=values.text(named.get("name")) or values.text(named.get("size")) or values.text(named.get("color")),
            price=prices.price,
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
    codes = (values.gtin(thing[key], is_isbn=key == "isbn") for key in _GTIN_KEYS if key in thing)
    return next(filter(None, codes), None)


def _names(group: Thing) -> list[str]:
    """What a variant may call its group."""
    return [name for key in ("@id", "productGroupID") if key in group and (name := values.text(group[key]))]


def _is_plain_sale(offer: Thing) -> bool:
    is_new = values.condition(offer.get("itemCondition")) in (None, "new")
    return is_new and values.term(offer.get("businessFunction")).rpartition("#")[2] in ("", "sell")


def _both_readings(price: object) -> dict[str, Decimal]:
    """ "1.250" should have three decimals, but shops also group thousands so. The visible price can tell."""
    if not isinstance(price, str) or not (grouped := values.money(price.replace(".", ""))):
        return {}
    return {"grouped": grouped, "decimal": grouped / 1000} if price[-4:-3] == "." else {}
