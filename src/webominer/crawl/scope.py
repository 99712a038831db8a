"""Which pages a crawl may visit: a whole shop, one category, or one product."""

from urllib.parse import unquote

from yarl import URL

from webominer.crawl import addresses
from webominer.crawl.links import Link
from webominer.crawl.options import CrawlOptions, address_pattern
from webominer.crawl.prospects import plain_view
from webominer.crawl.sites import host_key

SHOP, CATEGORY, PRODUCT = "shop", "category", "product"


def kind_of_start(typed: str, page_kind: str) -> str:
    url = addresses.without_tracking(typed)
    names = addresses.segments(url)[bool(addresses.locale(url)) :]
    is_home = not names or (len(names) == 1 and addresses.without_extension(names[0]) in ("home", "start"))
    if is_home and not addresses.parameters(url).keys() - {"lang", "language", "locale", "currency"}:
        return SHOP
    return PRODUCT if page_kind == "detail" else CATEGORY


class Scope:
    def __init__(self, kind: str, landed: str, options: CrawlOptions) -> None:
        self.kind = kind
        host = host_key(URL(landed))
        # Other subdomains are blogs, help desks and other countries' editions.
        self._hosts = {host, f"shop.{host}", f"store.{host}"}
        self._locale = addresses.locale(landed)
        self._roots: list[tuple[list[str], dict[str, str]]] = []
        self._include = [address_pattern(pattern) for pattern in options.include]
        self._exclude = [address_pattern(pattern) for pattern in options.exclude]
        self.add_root(landed)

    def add_root(self, url: str) -> None:
        """Count what lies under this address as part of the category."""
        url = plain_view(addresses.without_page_number(addresses.without_tracking(url)))
        names = [*map(addresses.without_extension, addresses.segments(url))]
        self._roots.append((names, addresses.parameters(url)))

    def admits(self, link: Link) -> bool:
        return self.is_near(link) and self.is_inside(link.url) and self.includes(link.url)

    def is_near(self, link: Link) -> bool:
        """Whether the link stays in this edition of the shop."""
        other_edition = self._locale and link.locale and link.locale != self._locale
        return link.host in self._hosts and not other_edition and not self.excludes(link.url)

    def is_inside(self, url: str) -> bool:
        if self.kind != CATEGORY:
            return self.kind == SHOP
        names = [*map(addresses.without_extension, addresses.segments(url))]
        query = addresses.parameters(url)
        return any(
            names[: len(root)] == root and all(_within(query.get(name), value) for name, value in wanted.items())
            for root, wanted in self._roots
        )

    def includes(self, url: str) -> bool:
        return not self._include or any(found.search(url) or found.search(unquote(url)) for found in self._include)

    def excludes(self, url: str) -> bool:
        return any(found.search(url) or found.search(unquote(url)) for found in self._exclude)


def _within(value: str | None, wanted: str) -> bool:
    """Several shop systems write category 7 under category 3 as 3_7."""
    return value is not None and (value == wanted or value.startswith(f"{wanted}_"))
