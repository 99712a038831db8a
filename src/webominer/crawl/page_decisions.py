"""The decisions of one crawl: what each page turned out to be, whether to store it, and where to go from it."""

from collections import Counter
from collections.abc import Iterable

from webominer import addresses
from webominer.crawl.crawl_state import CrawlState
from webominer.crawl.discovery.frontier import is_doubtful, is_from_home
from webominer.crawl.discovery.key_set import KeySet
from webominer.crawl.discovery.outlinks import Outlinks
from webominer.crawl.discovery.scope import CATEGORY, PRODUCT, SHOP, Scope, kind_of_start
from webominer.crawl.entries import Entry, Outcome, Role, State
from webominer.crawl.options import CrawlOptions
from webominer.crawl.own_pages import NOT_FOUND, absence
from webominer.crawl.page_reading import Reading
from webominer.fetch.responses import BOT_CHECK, FetchError
from webominer.ingest.feeds import FeedAdapter
from webominer.warehouse import keys

_PAGE_FAILURES = {
    "empty": "the page is empty",
    "bot_check": BOT_CHECK,
    "needs_browser": "it is drawn by JavaScript",
    "maintenance": "the shop is closed for maintenance",
}
_MOST_WARNINGS = 10
_NOT_FAILURES = ("robots", "off_site", "private_address")


class PageDecisions:
    def __init__(self, state: CrawlState, options: CrawlOptions, seen: KeySet) -> None:
        self.target, self.tracked = state.target, state.tracked
        self.options = options
        self.outcomes = Counter[str | None]()
        self.start: Entry | None = None
        self._seen, self._feeds = seen, FeedAdapter(state.variant_urls)
        scope = Scope(self.target.scope or SHOP, self.target.landed_url or self.target.url, options)
        self.outlinks = Outlinks(scope, options, self._seen, self.warn)
        self.frontier = self.outlinks.frontier
        self._restore(state.entries())

    def _restore(self, entries: Iterable[Entry]) -> None:
        """Take up the stored frontier. What failed is tried again."""
        for entry in entries:
            if entry.state == State.FAILED:
                self._count(entry, -1)
                entry.state, entry.outcome, entry.reason = State.QUEUED, None, None
            elif entry.state != State.QUEUED:
                self.outcomes[entry.outcome] += 1
                self._remember(entry)
                if len(entry.card_keys) > 1:
                    self.outlinks.note_list(entry)
            if entry.role == Role.START:
                self.start = entry
            self.frontier.restore(entry)

    def take(self) -> Entry | None:
        return self.frontier.take(self.outlinks.is_wanted)

    def warn(self, warning: str) -> None:
        if warning not in self.target.warnings and len(self.target.warnings) < _MOST_WARNINGS:
            self.target.warnings = [*self.target.warnings, warning]

    def read(self, entry: Entry, reading: Reading) -> bool:
        """Take in a fetched page, and say whether it is to be stored."""
        page = reading.record
        if sign := self._sign_of_absence(entry, reading):
            self.failed(entry, FetchError("missing", entry.url, sign))
            return False
        if entry.role == Role.FEED and not (reading.is_json and reading.products):
            self.failed(entry, FetchError("status", entry.url, "it is no product feed"))
            return False
        is_drawn = page and page.failure == "needs_browser" and self.options.render
        if page and page.failure and not page.products and not is_drawn:
            self._not_a_real_page(entry, reading, page.failure)
            return True
        entry.state, entry.reason, entry.products = State.DONE, reading.trouble, reading.products
        if reading.sitemap:
            if entry.role == Role.START:
                entry.outcome = Outcome.SET_ASIDE
                self.set_scope(SHOP, reading.url)
            self.outlinks.follow_sitemap(reading.url, reading.sitemap)
        elif page is None:
            entry.outcome = Outcome.BARREN if entry.role == Role.IMAGE else Outcome.SET_ASIDE
        elif problem := self._settle_scope(reading) if entry.role == Role.START else None:
            self.failed(entry, FetchError("moved", entry.url, problem))
            return False
        else:
            entry.outcome = self._judge(entry, reading)
            page.failure = entry.reason or page.failure
            self._fit_feeds(entry, reading)
            if reading.trouble and page.kind != "list":
                self.warn(f"{reading.url}: {reading.trouble}")
            self.outlinks.follow(entry, reading)
        is_stored = entry.outcome in (Outcome.NEW, Outcome.KNOWN, Outcome.BARREN) and page is not None
        if not is_stored:
            entry.products = b""
        # A listing that is empty today is still looked at tomorrow.
        is_first = entry.listing is None and entry.role != Role.PRODUCT
        entry.is_listing = is_stored and is_first and (entry.is_listing or bool(entry.products))
        self._finish(entry)
        return is_stored

    def _sign_of_absence(self, entry: Entry, reading: Reading) -> str | None:
        if entry.role == Role.START and self.tracked:
            return absence(self.tracked._replace(url=self.target.landed_url or self.tracked.url), reading)
        return NOT_FOUND if reading.record and reading.record.not_found else None

    def _fit_feeds(self, entry: Entry, reading: Reading) -> None:
        assert reading.record
        if not reading.is_json:
            self._feeds.note_page(reading.record, reading.currency)
        elif self.start and self.start.key not in (entry.key, entry.listing):  # a feed that the user named stays whole
            self._feeds.adapt(reading.record)

    def failed(self, entry: Entry, error: FetchError) -> None:
        was_missing = entry.outcome == "missing"
        entry.outcome, entry.reason, entry.products = error.kind, error.reason, b""
        is_optional = entry.role in (Role.SITEMAP, Role.FEED, Role.GUESS, Role.IMAGE) or (
            entry.role == Role.LINK and error.kind != "busy" and is_doubtful(entry.family)
        )
        if entry.role == Role.START:
            entry.state = State.FAILED
        elif is_optional or error.kind in _NOT_FAILURES:
            entry.state, entry.is_listing = State.SKIPPED, False
        elif error.kind == "missing":
            entry.state, entry.is_listing = State.DEAD, entry.is_listing and not was_missing
        else:
            entry.state = State.FAILED
        if entry.role in (Role.NEXT, Role.GUESS) and error.kind not in (*_NOT_FAILURES, "bot_check"):
            self.outlinks.step_over(entry)
        self._finish(entry)

    def _not_a_real_page(self, entry: Entry, reading: Reading, failure: str) -> None:
        if failure == "needs_browser" and entry.role == Role.START and not self.tracked:
            # The lists or a feed may be served whole even if this page is not.
            self._settle_scope(reading)
            self._fit_feeds(entry, reading)
            if self.target.scope == SHOP:
                self.outlinks.follow(entry, reading)
        if failure != "bot_check" and entry.role == Role.LINK:
            entry.state, entry.outcome = State.SKIPPED, failure
            self._finish(entry)
        else:
            self.failed(entry, FetchError(failure, entry.url, _PAGE_FAILURES.get(failure, "the page is cut short")))

    def _settle_scope(self, reading: Reading) -> str | None:
        """Returns why the first page is not what the address stood for."""
        assert reading.record
        target, kind = self.target, reading.record.kind
        was_category = target.scope == CATEGORY and self.start and self.start.is_listing
        scope = CATEGORY if was_category else kind_of_start(target.url, kind)
        if scope != SHOP and kind_of_start(reading.url, kind) == SHOP:
            return f"it redirects to the home page; crawl {reading.url} for the whole shop"
        if target.scope == PRODUCT and scope != PRODUCT:
            return "it no longer shows the product"
        self.set_scope(scope, reading.url)
        self.outlinks.add_feeds(reading.url, reading.feeds)
        return None

    def set_scope(self, scope: str, landed: str) -> None:
        self.target.scope, self.target.landed_url = scope, landed
        self.outlinks.scope = Scope(scope, landed, self.options)

    def _judge(self, entry: Entry, reading: Reading) -> Outcome:
        assert reading.record
        kind, scope = reading.record.kind, self.outlinks.scope
        if reading.is_redirected and (stray := self._judge_redirect(entry, reading.url)):
            return stray
        if entry.role == Role.PRODUCT:
            return Outcome.KNOWN if kind == "detail" else Outcome.SET_ASIDE
        if not entry.products:
            return Outcome.END if reading.is_empty_feed else Outcome.BARREN
        is_unwanted_home = entry.role == Role.START and scope.kind == SHOP and not scope.includes(reading.url)
        if is_unwanted_home or self._is_other_edition(entry, reading):
            return Outcome.SET_ASIDE
        is_stray_product = kind == "detail" and entry.role == Role.LINK
        if is_stray_product and not self.options.details and self.outlinks.has_lists:
            return Outcome.SET_ASIDE if entry.product_keys[0] in self._seen else Outcome.UNLISTED
        if scope.kind == CATEGORY and is_stray_product and not scope.is_inside(reading.url):
            return Outcome.SET_ASIDE
        new, new_to_listing, is_copy = self._remember(entry)
        self.target.products += new
        if entry.listing is not None and not new_to_listing:
            return Outcome.REPEAT
        if entry.role == Role.LINK and kind == "list" and not new:
            is_spare = is_copy and not reading.record.next_url and not is_from_home(entry.family)
            if is_spare or is_doubtful(entry.family):
                return Outcome.SET_ASIDE
        return Outcome.NEW if new else Outcome.KNOWN

    def _judge_redirect(self, entry: Entry, landed: str) -> Outcome | None:
        scope = self.outlinks.scope
        if entry.role in (Role.LINK, Role.LISTING) and (
            scope.excludes(landed) or (scope.is_inside(entry.url) and not scope.is_inside(landed))
        ):
            return Outcome.SET_ASIDE
        if not self.frontier.claim(landed, entry) and entry.role != Role.START:
            return Outcome.REPEAT
        asked, got = (addresses.segments(addresses.without_page_number(url)) for url in (entry.url, landed))
        if entry.listing is not None and asked != got:
            entry.reason = f"{entry.url} redirects there"
        return None

    def _is_other_edition(self, entry: Entry, reading: Reading) -> bool:
        """The same catalogue under /de/ or /us/ would put two prices on each product."""
        assert reading.record
        locale = addresses.locale(reading.url)
        terms = f"{reading.record.language}|{reading.record.products[0].currency}"
        self.target.edition = self.target.edition or f"{locale}|{terms}"
        own_locale, _, own_terms = self.target.edition.partition("|")
        return entry.role == Role.LINK and locale != own_locale and terms != own_terms

    def _remember(self, entry: Entry) -> tuple[int, int, bool]:
        """How many of the page's products are new to the crawl and to its listing, and if another page had them all."""
        cards = entry.card_keys
        if not cards:
            return 0, 0, False
        listing = entry.key if entry.listing is None else entry.listing
        new_addresses = self._seen.add(entry.product_keys)
        new_cards = self._seen.add(~card for card in cards)
        is_copy = not self._seen.add([keys.key(str(sorted(cards)))])
        # Products may share an address, such as a menu's; and one product's cards differ from list to list.
        new = new_cards if len(set(entry.product_keys)) < len(cards) / 2 else min(new_addresses, new_cards)
        return new, self._seen.add(card ^ listing for card in cards), is_copy

    def _finish(self, entry: Entry) -> None:
        self.outcomes[entry.outcome] += 1
        self._count(entry, 1)
        self.frontier.finish(entry)

    def _count(self, entry: Entry, step: int) -> None:
        is_probe = entry.role == Role.FEED and entry.state == State.SKIPPED
        if entry.role not in (Role.SITEMAP, Role.IMAGE) and entry.outcome != "robots" and not is_probe:
            self.target.pages += step
        self.target.failures += step * (entry.state == State.FAILED)
        self.target.dead_links += step * (entry.state == State.DEAD)
