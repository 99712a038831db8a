"""One product shown twice: for two screen widths, on a shelf as well as in the list, or in the embedded data."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set

from webominer.miner.candidates.card import Card
from webominer.page import objects as flag
from webominer.tuples import Product

_FROM_A_COPY = ("image", "brand", "sku", "rating", "review_count")


def fill_missing(product: Product, source: Product, fields: Iterable[str]) -> None:
    for name in fields:
        if getattr(product, name) is None:
            setattr(product, name, getattr(source, name))


def without_repeats(cards: Sequence[Card], products: Sequence[Product], main: Set[Card]) -> list[int]:
    """The positions to keep. Of several copies, that is the one that is shown, in the main list or the largest."""
    templates = [card.block.element.path for card in cards]
    sizes = Counter(templates)

    def rank(at: int) -> tuple[bool | int, ...]:
        card = cards[at]
        is_hidden = bool(card.block.element.flags & flag.HIDDEN)
        return products[at].price is None, is_hidden, card not in main, not card.images, -sizes[templates[at]]

    holders: dict[Hashable, int] = {}
    kept = []
    for at in sorted(range(len(cards)), key=rank):
        product = products[at]
        title = (product.title or "").casefold()
        same = (title, product.price, product.url or product.sku or product.image)
        # Within one list, cards that share a name or an address are variants; across lists, copies.
        alike: list[Hashable] = [(title, product.price)]
        if product.url:
            alike += [(product.url.partition("#")[0], product.price, title[:8]), (product.url, title)]
        earlier = [holders[key] for key in (same, *alike) if key in holders]
        if same not in holders and all(templates[other] == templates[at] for other in earlier):
            kept.append(at)
            holders.update(dict.fromkeys((same, *alike), at))
        else:
            fill_missing(products[earlier[0]], product, _FROM_A_COPY)
    return sorted(kept)
