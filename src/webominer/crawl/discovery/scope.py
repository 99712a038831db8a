"""Which pages a crawl may visit: a whole shop, one category, or one product."""

from webominer import addresses
from webominer.crawl.discovery.links import Link
from webominer.crawl.options import CrawlOptions

SHOP, CATEGORY, PRODUCT, FEED = "shop", "category", "product", "feed"


def kind_of_start(url: str, page_kind: str) -> str:
    names = addresses.own_segments(url)
    is_home = not names or (len(names) == 1 and addresses.without_extension(names[0]) in ("home", "start"))
    if is_home and not addresses.parameters(url).keys() - {*addresses.LOCALE_PARAMETERS, "currency"}:
        return SHOP
    return PRODUCT if page_kind == "detail" else CATEGORY


class Scope:
    def __init__(self, kind: str, landed: str, options: CrawlOptions) -> None:
        self.kind = kind
        host = addresses.host(landed)
        # Other subdomains are blogs, help desks and other countries' editions.
        self._hosts = {host, f"shop.{host}", f"store.{host}"}
        self._locale = addresses.locale(landed)
        root = addresses.plain_view(addresses.without_page_number(landed))
        self._folders = _folders(root)
        self._parameters = addresses.parameters(root)
        self.includes, self.excludes = options.includes, options.excludes

    def admits(self, link: Link) -> bool:
        return self.is_near(link) and self.is_inside(link.url) and self.includes(link.url)

    def is_near(self, link: Link) -> bool:
        """Whether the link stays in this edition of the shop."""
        other_edition = self._locale and link.locale and link.locale != self._locale
        return link.host in self._hosts and not other_edition and not self.excludes(link.url)

    def is_inside(self, url: str) -> bool:
        if self.kind != CATEGORY:
            return self.kind == SHOP
        query = addresses.parameters(url)
        return _folders(url)[: len(self._folders)] == self._folders and all(
            _within(query.get(name), value) for name, value in self._parameters.items()
        )

    def is_above(self, url: str) -> bool:
        """Whether the address is a parent of the category, as in its breadcrumb."""
        folders = _folders(url)
        return folders == self._folders[: len(folders)] and not addresses.parameters(url)


def _within(value: str | None, wanted: str) -> bool:
    """Several shop systems write category 7 under category 3 as 3_7."""
    return value is not None and (value == wanted or value.startswith(f"{wanted}_"))


def _folders(url: str) -> list[str]:
    return [*map(addresses.without_extension, addresses.segments(url))]
