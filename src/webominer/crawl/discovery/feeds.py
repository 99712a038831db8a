"""The product feeds that Shopify and WooCommerce shops publish."""

import re

from webominer import addresses
from webominer.fetch.responses import Response
from webominer.fetch.sites import resolve

_SHOPIFY = re.compile(rb"cdn\.shopify\.com|/cdn/shop/|\bShopify\.(?:shop|theme)\b")
_SHOPIFY_FEED = "products.json?limit=250"
_SHOPIFY_CURRENCY = re.compile(rb'Shopify\.currency\s*=\s*\{\s*"active"\s*:\s*"([A-Z]{3})"')
_WOOCOMMERCE = re.compile(rb"plugins/woocommerce/|\bwoocommerce-(?:page|no-js|js)\b|content=.WooCommerce")
_WOOCOMMERCE_FEED = "wp-json/wc/store/v1/products?per_page=100"
_HINTS = {_SHOPIFY_FEED: _SHOPIFY, _WOOCOMMERCE_FEED: _WOOCOMMERCE}


def platform_feeds(response: Response) -> list[str]:
    """The feeds of the platforms that made this page, relative to the shop's home."""
    return [feed for feed, hint in _HINTS.items() if hint.search(response.body)]


def is_empty(response: Response) -> bool:
    """Whether it is the page after a feed's last. Any other JSON with no products may be an error."""
    return len(response.body) < 100 and b"".join(response.body.split()) in (b"[]", b'{"products":[]}')


def shown_currency(response: Response) -> str | None:
    """Shopify's feed names no currency, but each of its pages does."""
    found = _SHOPIFY_CURRENCY.search(response.body)
    return found[1].decode() if found else None


def feed_addresses(landed: str, feeds: list[str] | None, is_whole_shop: bool) -> list[str]:
    """The feeds that list just what the address stands for. With None for `feeds`, those of every platform."""
    own = addresses.own_segments(landed)
    is_collection = len(own) == 2 and own[0] == "collections" and not addresses.parameters(addresses.plain_view(landed))
    folder = "".join(f"/{name}" for name in addresses.segments(landed)[: None if is_collection else -len(own) or None])
    wanted = {
        _SHOPIFY_FEED: is_whole_shop or is_collection,
        # It answers in one language only.
        _WOOCOMMERCE_FEED: is_whole_shop and not addresses.locale(landed),
    }
    found = (resolve(landed, f"{folder}/{feed}") for feed in (_HINTS if feeds is None else feeds) if wanted[feed])
    return [url for url in found if url]
