"""Which items of the embedded data describe the product on a card."""

import re
from collections import defaultdict
from collections.abc import Iterable

from webominer.addresses import path_and_query, same_product_page
from webominer.page.embedded import Item
from webominer.tuples import Product

_NOT_LETTERS = re.compile(r"[\W_]+")
_ID_IN_ADDRESS = re.compile(r"[^/?&=#.]{4,}|$")
_NUMBER_IN_ADDRESS = re.compile(r"\d{5,}")
_PLAIN_RUN = re.compile(r"[A-Za-z0-9][A-Za-z0-9 -]{4,}")
_PREFIX = 12
_MOST_NAMESAKES = 60


def title_key(title: str | None) -> str:
    return _NOT_LETTERS.sub("", title or "").casefold()


def is_cut(title: str | None) -> bool:
    return (title or "").endswith(("...", "…"))


def ids_in(url: str | None) -> set[str]:
    path, query = path_and_query(url)
    address = f"{path}?{'&'.join(query)}".lower()
    return {*_ID_IN_ADDRESS.findall(address), *_NUMBER_IN_ADDRESS.findall(address)} - {""}


def telltales(title: str | None, url: str | None) -> list[str]:
    """Words that data about a product holds however it escapes its strings. None if the title has no such words."""
    words = [max(_PLAIN_RUN.findall(text), key=len, default="") for text in (title or "", path_and_query(url)[0][-60:])]
    return [word.strip()[:20] for word in words if word] if words[0] else []


def agrees(product: Product, item: Item) -> bool:
    """Whether the item holds the card's price, in major or in minor units."""
    price, amounts = product.price, (*item.prices.values(), item.product.price)
    return price is not None and (price in amounts or (not item.is_marked and 100 * price in amounts[:-1]))


class ItemIndex:
    def __init__(self, items: Iterable[Item]) -> None:
        self._by_path: dict[str, list[Item]] = defaultdict(list)
        self._by_id: dict[str, list[Item]] = defaultdict(list)
        self._by_prefix: dict[str, list[Item]] = defaultdict(list)
        self._titles: dict[Item, str] = {}
        for item in items:
            title = self._titles[item] = title_key(item.product.title)
            self._by_prefix[title[:_PREFIX]].append(item)
            if item.product.url:
                self._by_path[path_and_query(item.product.url)[0]].append(item)
            for name in set(item.ids):
                self._by_id[name.lower()].append(item)

    def items_of(self, product: Product) -> list[Item]:
        """At most one from each group, since a group's other items are other products or other variants."""
        title = title_key(product.title)
        evidence: dict[Item, int] = defaultdict(int)
        if product.url:
            for item in self._by_path.get(path_and_query(product.url)[0], ()):
                evidence[item] += 4 * same_product_page(product.url, item.product.url)
        for name in sorted(ids_in(product.url) | ({product.sku.lower()} if product.sku else set())):
            for item in self._by_id.get(name, ())[:_MOST_NAMESAKES]:
                evidence[item] |= 2
        for item in self._by_prefix.get(title[:_PREFIX], ())[: 20 * _MOST_NAMESAKES] if title else ():
            if self._titles[item] == title or (is_cut(product.title) and self._titles[item].startswith(title)):
                evidence[item] |= 1
        best: dict[str, dict[int, list[Item]]] = defaultdict(dict)
        for item, found in evidence.items():
            is_priced_alike, other = agrees(product, item), self._titles[item]
            shares_words = title and other and (title[:_PREFIX] in other or other[:_PREFIX] in title)
            # An id or a path alone may be the category's or a tracker's.
            if found & 1 or (found and (is_priced_alike or shares_words)):
                best[item.group].setdefault(2 * found + is_priced_alike, []).append(item)
        # Of several that fit equally well, none counts, unless they are one product.
        tops = (items[max(items)] for items in best.values())
        winners = (top[0] for top in tops if len({(x.product.url, x.product.sku, *x.ids) for x in top}) == 1)
        return sorted(winners, key=lambda item: not item.is_marked)
