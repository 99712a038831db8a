"""Where a page leads: its next page, its products, and the links that may be further lists."""

from collections.abc import Callable, Iterable

from webominer import addresses
from webominer.crawl.discovery import feeds, pagination
from webominer.crawl.discovery.frontier import Frontier, family_of, is_doubtful
from webominer.crawl.discovery.key_set import KeySet
from webominer.crawl.discovery.link_priority import Priority, is_off_limits, narrows
from webominer.crawl.discovery.links import Link, describe
from webominer.crawl.discovery.scope import CATEGORY, PRODUCT, SHOP, Scope, kind_of_start
from webominer.crawl.discovery.sitemaps import MOST_ADDRESSES, Sitemap, subject
from webominer.crawl.entries import Entry, Outcome, Role, address_key, product_key
from webominer.crawl.options import CrawlOptions
from webominer.crawl.page_reading import Reading
from webominer.fetch.sites import parse_address
from webominer.tuples import Product
from webominer.warehouse import keys

_BARREN_STEPS = 4
"""From a page with new products, or from the start, through pages with none."""
_SITEMAPS = 50


class Outlinks:
    def __init__(self, scope: Scope, options: CrawlOptions, seen: KeySet, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self.scope = scope
        self.frontier = Frontier()
        self.has_lists = False
        self._options = options
        self._seen = seen
        self._sitemaps = 0

    def is_wanted(self, entry: Entry) -> bool:
        """Asked just before fetching, when more is known than when the address was queued."""
        if entry.role == Role.LISTING and (self.scope.excludes(entry.url) or not self.scope.includes(entry.url)):
            return False
        if entry.role == Role.SITEMAP and subject(entry.url) == "products":
            return self._options.details or not self.has_lists
        return entry.role not in (Role.LINK, Role.LISTING) or not self._is_listed_product(entry.url, entry.key)

    def _is_listed_product(self, url: str, key: int) -> bool:
        """With details, such a product is fetched under the address that its list gave."""
        own_key = product_key(url)
        return own_key in self._seen and not (
            self._options.details and (own_key == key or own_key not in self.frontier)
        )

    def follow(self, entry: Entry, reading: Reading) -> None:
        page = reading.record
        assert page
        if entry.outcome in (Outcome.NEW, Outcome.KNOWN):
            if page.kind == "list":
                self._follow_next(entry, page.next_url)
                self.note_list(entry)
                self._follow_products(page.products)
            if self._options.images:
                self._queue(Role.IMAGE, (product.image for product in page.products))
        is_dead_end = entry.outcome in (Outcome.REPEAT, Outcome.SET_ASIDE) or entry.role == Role.PRODUCT
        if entry.role == Role.START or not is_dead_end:
            self._follow_links(entry, reading)

    def note_list(self, entry: Entry) -> None:
        """A home page that features some products does not show that the shop lists them all."""
        is_home = (entry.role == Role.START and self.scope.kind == SHOP) or kind_of_start(entry.url, "list") == SHOP
        self.has_lists |= not is_home or entry.next_key is not None

    def step_over(self, failed: Entry) -> None:
        """One bad page need not hide the rest of a numbered listing."""
        after = addresses.page_after(failed.url)
        if after and (failed.role == Role.NEXT or (failed.outcome != "missing" and failed.barren < 2)):
            guess = self._later_page(failed, after, Role.GUESS)
            guess.barren = failed.barren + 1
            self.frontier.add(guess)

    def add_feeds(self, landed: str, platforms: list[str] | None) -> None:
        # A feed cannot be narrowed to the lists that the user chose.
        if self.scope.kind != PRODUCT and not self._options.include and not self._options.exclude:
            self._queue(Role.FEED, feeds.feed_addresses(landed, platforms, self.scope.kind == SHOP))

    def add_sitemaps(self, urls: Iterable[str]) -> None:
        most = _SITEMAPS * (10 if self._options.details else 1)
        # Those of products come last: once a list is found, they are not needed.
        for url in sorted(urls, key=lambda url: subject(url) == "products"):
            if subject(url) == "reading" or address_key(url) in self.frontier:
                continue
            if self._sitemaps < most:
                self._sitemaps += 1
                self._queue(Role.SITEMAP, [url])
            elif self.is_wanted(Entry(0, url, Role.SITEMAP)):
                self._warn(f"only the first {most} of the shop's sitemaps were read, so products may be missing")

    def follow_sitemap(self, url: str, sitemap: Sitemap) -> None:
        if sitemap.is_cut:
            self._warn(f"only the first {MOST_ADDRESSES:,} addresses of {url} were read, so products may be missing")
        self.add_sitemaps(sitemap.sitemaps)
        for link in sitemap.links:
            key = keys.key(link.key)
            if self._is_lead(link, key) and self.scope.admits(link):
                self.frontier.add(Entry(key, link.url, Role.LINK, family=family_of(link, "sitemap"), barren=2))

    def _follow_next(self, entry: Entry, url: str | None) -> None:
        if url is None:
            return
        address = parse_address(url)
        entry.next_key = address_key(str(address)) if address else 0
        if address and entry.position < pagination.MOST_PAGES and not self.scope.excludes(url):
            self.frontier.add(self._later_page(entry, str(address), Role.NEXT))

    @staticmethod
    def _later_page(before: Entry, url: str, role: Role) -> Entry:
        listing = before.key if before.listing is None else before.listing
        return Entry(address_key(url), url, role, family=before.family, listing=listing, position=before.position + 1)

    def _follow_products(self, products: list[Product]) -> None:
        urls = [product.url for product in products if product.url]
        self.frontier.product_shapes.update(link.shape for link in map(describe, urls[:2]) if link)
        if self._options.details:
            near = (link.url for link in map(describe, urls) if link and self.scope.is_near(link))
            self._queue(Role.PRODUCT, (url for url in near if not is_off_limits(url)))

    def _queue(self, role: Role, urls: Iterable[str | None]) -> None:
        for address in filter(None, map(parse_address, filter(None, urls))):
            key = product_key if role == Role.PRODUCT else address_key
            self.frontier.add(Entry(key(str(address)), str(address), role))

    def _follow_links(self, entry: Entry, reading: Reading) -> None:
        assert reading.record
        is_list = reading.record.kind == "list"
        barren = 0 if entry.outcome == Outcome.NEW or entry.role == Role.START else entry.barren + 1 + is_list
        if is_doubtful(entry.family) and entry.outcome != Outcome.NEW:
            barren = max(barren, _BARREN_STEPS - 1)
        if self.scope.kind == PRODUCT or barren >= _BARREN_STEPS:
            return
        links = reading.links
        if entry.role == Role.START and (first_page := describe(addresses.without_page_number(reading.url))):
            links = [first_page, *links] if not addresses.listing_address(reading.url)[1] else links
        found_on = "home" if entry.role == Role.START else "list" if is_list else "hub"
        fresh = [(link, key) for link in links if self._is_lead(link, key := keys.key(link.key))]
        admitted = [(link, key) for link, key in fresh if self.scope.admits(link)]
        if not admitted and self._is_landing_page(entry):
            admitted = [(link, key) for link, key in fresh if self._is_tile(link)]
        for link, key in admitted:
            if is_list and narrows(*map(addresses.plain_view, (link.url, addresses.without_page_number(reading.url)))):
                link = link._replace(priority=min(link.priority, Priority.FILTER))
            family = family_of(link, found_on)
            self.frontier.add(Entry(key, link.url, Role.LINK, family=family, parent_family=entry.family, barren=barren))

    def _is_lead(self, link: Link, key: int) -> bool:
        # Later pages are reached through their listing, which keeps them in order.
        is_later_page = (link.place == "pager" and not link.is_in_body) or (link.page_number or 0) > 1
        self.frontier.offer_spelling(key, link.url)
        return key not in self.frontier and not is_later_page and not self._is_listed_product(link.url, key)

    def _is_landing_page(self, entry: Entry) -> bool:
        """A category that shows only tiles of its subcategories, which need not lie under its address."""
        is_bare = entry.outcome == Outcome.BARREN and not entry.is_listing
        return self.scope.kind == CATEGORY and entry.role == Role.START and is_bare

    def _is_tile(self, link: Link) -> bool:
        is_near = self.scope.is_near(link) and self.scope.includes(link.url) and not self.scope.is_above(link.url)
        return link.is_in_body and link.priority >= Priority.PLAIN and is_near
