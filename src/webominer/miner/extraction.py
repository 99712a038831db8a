"""From a page's bytes to its tuples. Nothing here uses the network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import Any

from webominer.automata import PatternTable
from webominer.errors import UsageError
from webominer.garbage import collector_paused
from webominer.miner.assembly import Assembly, assemble
from webominer.miner.blocks.reading import read_layout
from webominer.miner.candidates.card import Card
from webominer.miner.correcting import correct
from webominer.miner.corrections import Corrections, read_corrections
from webominer.miner.listing.reading import read_listing, read_selected
from webominer.miner.method import Method
from webominer.miner.page import Page
from webominer.miner.provenance import account_for
from webominer.miner.regions.mining import Regions
from webominer.miner.regions.next_link import next_link
from webominer.miner.regions.notices import add_notices
from webominer.miner.seeds import seed
from webominer.miner.wrapper import Wrapper
from webominer.page.content import Content, read_content
from webominer.page.currency import Currencies
from webominer.page.dom import Document, parse
from webominer.page.embedded import EmbeddedData
from webominer.page.feeds import Feed, read_feed
from webominer.tuples import Provenance

DRIFT = "the shop's layout has changed: this list fits none of its known templates, so check a few prices"
EMPTY_FEED = "the feed has no products"
NO_CURRENCY = "neither the feed nor its address tells the currency, so the prices have none"


@dataclass(slots=True)
class Reading:
    """A page with the working behind it."""

    page: Page
    content: Content
    method: Method
    found: Assembly | None = None
    """None for a feed."""
    groups: Sequence[list[Card]] = ()
    """Every group of cards that was read, whether or not it was selected."""

    @property
    def cards(self) -> list[Card | None]:
        """For each product, the card that it was read from; None for one from embedded data or a feed."""
        return self.found.cards if self.found else [None] * len(self.page.products)


@collector_paused()
def extract(
    html: bytes | str,
    url: str | None = None,
    *,
    at: date | None = None,
    wrapper: Mapping[str, Any] | None = None,
    corrections: Corrections | str | None = None,
    patterns: Sequence[PatternTable] = (),
    minimums: Mapping[str, int] | None = None,
) -> Page:
    """Find a page's products and other tuples.

    `url` is where the page came from; without it, the page's own claim is used. `at` is the day on which it was saved,
    if not today: a sale in its embedded data may have dates. `wrapper` is `Page.wrapper` from an earlier page of the
    shop. `corrections` is the text of a corrections file. `patterns` add tuple types or replace a seed, and `minimums`
    sets support counts, such as `{"product": 2}`.
    """
    reading = read_page(
        html, url, at=at, wrapper=wrapper, corrections=corrections, patterns=patterns, minimums=minimums
    )
    # Most callers want only the products, so the page keeps its small document and not its many objects.
    reading.content.release()
    return reading.page


@collector_paused()
def extract_whole(html: bytes | str, url: str | None = None, **options: Any) -> Page:
    """`extract` for a caller that reads every tuple type: the page is walked only once."""
    reading = read_page(html, url, **options)
    reading.page._mined()
    reading.content.release()
    return reading.page


@collector_paused()
def read_page(
    html: bytes | str,
    url: str | None = None,
    *,
    at: date | None = None,
    wrapper: Mapping[str, Any] | None = None,
    corrections: Corrections | str | None = None,
    patterns: Sequence[PatternTable] = (),
    minimums: Mapping[str, int] | None = None,
    method: Method | None = None,
    document: Document | None = None,
) -> Reading:
    """`document` spares the parse, if the caller has already parsed this html. Reading may rearrange its tables."""
    if not isinstance(html, bytes | str):
        raise UsageError(f"a page must be bytes or str, not {type(html).__name__}")
    if not isinstance(at, date | None):
        raise UsageError(f"at must be a date or a datetime, not {type(at).__name__}")
    corrections = read_corrections(corrections) if isinstance(corrections, str) else corrections or Corrections()
    learned = Wrapper.from_json(wrapper)
    table = next((table for table in patterns if table.name == "product"), None) or seed("product")
    method = method or Method(decoder=table.decoder, minimum=(minimums or {}).get("product", table.minimum))
    if feed := read_feed(html, url):
        return _reading_of_feed(feed, url, learned, method)
    content = Content(parse(html) if document is None else document, url, at.date() if isinstance(at, datetime) else at)
    layout = read_layout(content)
    listing = read_selected(layout, method, corrections.card) if corrections.card else None
    listing = listing if listing and listing.cards else read_listing(layout, method, learned)
    learned.recognise(layout, listing.cards)
    found = assemble(layout, listing, method)
    warnings, corrected = correct(layout, found, corrections, learned.selectors)
    price_rule = corrections.selectors.get("price") or corrections.examples.get("price", "")
    cards = [card for card in found.cards if card and card.context == "card"]
    spans = [(card.block.start, card.block.end) for card in cards]
    whole = [span for span, card in zip(spans, cards, strict=True) if not card.block.is_run]
    page = Page(
        kind=found.kind,
        products=found.products,
        provenances=account_for(found, price_rule, corrected, method.weights),
        url=content.url,
        title=content.title,
        language=content.language,
        next_url=None if found.own else next_link(content, whole),
        warnings=warnings,
        _regions=partial(Regions, content, spans, len(found.cards), patterns, minimums),
    )
    add_notices(page, content, spans)
    page.drifted = learned.learn(layout, cards if page.kind == "list" else [])
    is_in_doubt = found.product_page and found.product_page.card.belief > 0.1
    # What a user's settings leave out may be products all the same.
    if page.kind == "list" and len(cards) > 2 and not (is_in_doubt or corrections.card or patterns or minimums):
        learned.learn_places(layout, listing.cards)
    page.wrapper = learned.to_json()
    if page.drifted:
        warnings.append(DRIFT)
    return Reading(page, content, method, found, listing.groups)


def _reading_of_feed(feed: Feed, url: str | None, learned: Wrapper, method: Method) -> Reading:
    content = read_content("", url)
    page = Page(
        kind=feed.kind,
        products=feed.products,
        provenances=[Provenance(source="feed") for _ in feed.products],
        url=url,
        next_url=feed.next_url,
        warnings=[] if feed.products else [EMPTY_FEED],
        wrapper=learned.to_json(),
        _regions=partial(Regions, content, []),
    )
    unstated = [product for product in feed.products if product.price and not product.currency]
    currency = Currencies(content, EmbeddedData(content)).of(None) if unstated else None
    for product in unstated:
        product.currency = currency
    page.warnings += [NO_CURRENCY] if unstated and currency is None else []
    return Reading(page, content, method)
