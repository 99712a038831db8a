"""One product shown twice: for two screen widths, or on a shelf as well as in the list."""

from collections import Counter
from collections.abc import Hashable, Sequence

from webominer.miner.listing.card import Card
from webominer.page import objects as flag
from webominer.tuples import Product


def without_repeats(cards: Sequence[Card], products: Sequence[Product]) -> list[int]:
    """The positions to keep. The copy that is shown, and in the largest group, stands for the others."""
    sizes = Counter(card.block.element.path for card in cards)

    def rank(at: int) -> tuple[bool, bool, int]:
        element = cards[at].block.element
        return products[at].price is None, bool(element.flags & flag.HIDDEN), -sizes[element.path]

    templates: dict[Hashable, int] = {}
    holders: dict[Hashable, Product] = {}
    kept = []
    for at in sorted(range(len(cards)), key=rank):
        product, template = products[at], cards[at].block.element.path
        title = (product.title or "").casefold()
        same = (title, product.price, product.url or product.sku or product.image)
        # Within one list, cards that share a name or an address are variants; across lists, copies.
        alike: list[Hashable] = [(title, product.price)]
        if product.url:
            alike += [(product.url.partition("#")[0], product.price, title[:8]), (product.url, title)]
        if same not in templates and all(templates.get(key, template) == template for key in alike):
            kept.append(at)
            templates.update(dict.fromkeys((same, *alike), template))
            holders.update(dict.fromkeys((same, *alike), product))
        else:
            _fill(next(holders[key] for key in (same, *alike) if key in holders), product)
    return sorted(kept)


def _fill(product: Product, copy: Product) -> None:
    for name in ("image", "brand", "sku", "rating", "review_count"):
        if getattr(product, name) is None:
            setattr(product, name, getattr(copy, name))
