"""A product as embedded data describes it."""

from dataclasses import dataclass, field
from decimal import Decimal

from webominer.tuples import Product, Variant


@dataclass(slots=True, eq=False)
class Item:
    product: Product
    group: str
    """Where it stands in the data. The items of one listing share it."""
    is_marked: bool = False
    """Whether a public vocabulary describes it. In a script's state, what a key means is a guess."""
    ids: list[str] = field(default_factory=list)
    """What its address may hold: ids and slugs."""
    prices: dict[str, Decimal] = field(default_factory=dict)
    """Each amount that may be its price, by key, the likeliest first. It may be in minor units."""
    is_in_major_units: bool = False
    """Whether the way `product.price` is written rules out cents."""
    old_prices: dict[Decimal, Decimal] = field(default_factory=dict)
    """For the price of the product or of a variant, its old price. Both are in the units of the variants' prices."""
    variants_by_id: dict[str, Variant] = field(default_factory=dict)
    """Its variants, under each id and SKU that an address or a form may name."""
    has_more_variants: bool = False
    """Whether it has more variants than were read."""

    @property
    def has_one_price(self) -> bool:
        """Whether nothing in a script's object competes with `product.price`, such as a member's price."""
        price = self.product.price or 0
        return self.is_marked or all(amount in (price, 100 * price, 1000 * price) for amount in self.prices.values())

    @property
    def is_nested(self) -> bool:
        """Whether it stands too deep in the marked data to be what the page is about."""
        return self.group.count("/") > 1 or "itemListElement" in self.group
