"""Extracting a snapshot, and all the other work on it that needs no database. It runs in worker processes."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import orjson

from webominer import addresses
from webominer.automata import PatternTable
from webominer.formats.compression import zstd
from webominer.ingest.cleaning import clean, clean_product
from webominer.miner.extraction import extract_whole
from webominer.miner.page import Page
from webominer.page.content import address_of
from webominer.page.dom import Document, parse
from webominer.sources.file_names import series_name
from webominer.sources.snapshot import Saved, Snapshot
from webominer.tuples import EXTRACTOR_VERSION
from webominer.warehouse.history.observations import LIKELY
from webominer.warehouse.identity.cards import showings
from webominer.warehouse.identity.parameters import spare_parameters
from webominer.warehouse.keys import digest, key, key_of_listing
from webominer.warehouse.records import Block, PageRecord, Role, ShopSettings
from webominer.warehouse.times import moment

CUT_SHORT = "The page ends before its closing tags, so products may be missing from it."

_PREVIOUS = re.compile(rb"""rel=["']?prev(?:ious)?["'\s>]""")
_NEEDS_CLEANING = re.compile(rb"\\u0000|[:,\[]-?\d{10}")
_BLOCK_TYPES = {
    "list": "lists",
    "text": "texts",
    "noise": "noise",
    "singleton": "singletons",
    "form": "forms",
    "structure": "structures",
}


def prepare(
    snapshot: Snapshot,
    document: Document,
    shop: str | None = None,
    settings: Mapping[str, ShopSettings] | None = None,
    patterns: Sequence[PatternTable] = (),
    url: str | None = None,
) -> PageRecord:
    """`url` serves if the snapshot has no address. The shop defaults to the host."""
    html, url, settings = snapshot.html(), snapshot.url or url, settings or {}
    if settings and not shop and not url:
        url = address_of(document)
    elif url and not snapshot.url:
        url = _own_later_page(document, url) or url
    known = settings.get(shop or addresses.shop_name(url or ""), ShopSettings())
    page = extract_whole(
        html,
        url,
        at=snapshot.at,
        wrapper=known.wrapper,
        corrections=known.corrections,
        patterns=patterns,
        document=document,
    )
    if not shop and not (shop := addresses.shop_name(page.url or "")):
        shop = _likely_shop(page, snapshot)
        page.warnings.append(f"The page does not give its address, so its shop is {shop!r}; set --url or --shop.")
        if shop in settings:
            prepared = prepare(snapshot, parse(html), shop, settings, patterns)
            prepared.warnings.append(page.warnings[-1])
            return prepared
    prepared = prepare_page(snapshot, page, shop)
    prepared.reader = f"{EXTRACTOR_VERSION}|{key(known.corrections) if known.corrections else ''}"
    if page.kind == "detail" and snapshot.url and "=" in snapshot.url:
        prepared.spare_parameters = clean(spare_parameters(snapshot.url, address_of(document)))
    prepared.paths = Counter(prepared.paths) - Counter((known.wrapper or {}).get("paths", {}))
    prepared.tuple_types = _tuple_types(patterns) if patterns else {}
    prepared.blocks += [_block(f"tuple_{one.type}", one.fields) for one in page.custom]
    return prepared


def _own_later_page(document: Document, given: str) -> str | None:
    """One address may be given for all the files of a listing. A later page that knows its number keeps it."""
    listing, is_first = addresses.listing_address(given)
    own = address_of(document) if is_first else None
    return own if own and addresses.listing_address(own) == (listing, False) else None


def prepare_page(snapshot: Snapshot, page: Page, shop: str) -> PageRecord:
    url = clean(snapshot.url or page.url)
    of_body = digest(snapshot.body)
    next_url = snapshot.next_url if page.kind == "list" else None
    if page.kind == "detail" and page.products[0].confidence < LIKELY and not addresses.listing_address(url or "")[1]:
        page = replace(page, kind="other", products=[], provenances=[])  # a listing's last page, with one card
    named = [
        (one, how) for one, how in zip(page.products, page.provenances, strict=True) if one.title or one.url or one.sku
    ]
    prepared = PageRecord(
        shop=clean(shop),
        at=moment(snapshot.at),
        digest=of_body,
        kind=page.kind,
        address_key=key(addresses.page_address(url) if url else of_body),
        url=url,
        source=clean(snapshot.source),
        title=clean(page.title),
        language=clean(page.language),
        stated_total=clean(page.stated_total),
        failure=page.failure
        or ("over_limit" if page.cut_short else "loads_more" if not next_url and _may_load_more(page) else None),
        not_found=page.not_found,
        reader=f"{EXTRACTOR_VERSION}|",
        provenances=[how for _, how in named],
        drifted=page.drifted,
        warnings=clean(page.warnings),
        products=[clean_product(product) for product, _ in named],
        blocks=list(_blocks(page)),
        wrapper=clean(page.wrapper),
        paths=(page.wrapper or {}).get("paths", {}),
        is_loose=snapshot.url is None,
        charset=snapshot.charset,
        deflated=zstd.compress(snapshot.body),
    )
    prepared.set_next(clean(next_url or page.next_url))
    if page.kind == "list" and (_is_cut(snapshot.body) if snapshot.is_whole is None else not snapshot.is_whole):
        prepared.failure = "cut_short"
        prepared.warnings.append(CUT_SHORT)
    if url:
        _place(prepared, url, snapshot)
    beside = {position for position, (_, how) in enumerate(named) if not how.is_main or page.not_found}
    prepared.showings = showings(prepared.products, page.kind, prepared.listing_key, beside)
    return prepared


def _may_load_more(page: Page) -> bool:
    return page.loads_more and len(page.products) < (page.stated_total or math.inf)


def _place(prepared: PageRecord, url: str, snapshot: Snapshot) -> None:
    listing, prepared.is_first = addresses.listing_address(url)
    if prepared.kind == "detail" and prepared.products:
        prepared.listing_key = key(addresses.product_address(url))
        prepared.products[0].url = prepared.products[0].url or url
        return
    if prepared.is_loose:
        # Later pages often name the first as their address, and some shops name their home page on all.
        prepared.is_first &= not _has_previous_page(snapshot.body)
        listing += f" {prepared.title}" if addresses.is_home(url) else ""
    prepared.listing_key = key_of_listing(listing)


def _has_previous_page(body: bytes) -> bool:
    tags = (
        body[body.rfind(b"<", 0, found.start()) : found.end() + 500].partition(b">")[0]
        for found in _PREVIOUS.finditer(body)
    )
    return any(re.search(rb"""href=["']?(?!javascript)[^"'#\s]""", tag) and b"disabled" not in tag for tag in tags)


def _is_cut(body: bytes) -> bool:
    """Minifiers that drop the closing tags drop the head's too."""
    return b"</head>" in body and not any(body.rfind(tag) >= 0 for tag in (b"</html", b"</body", b"</HTML", b"</BODY"))


def _likely_shop(page: Page, snapshot: Snapshot) -> str:
    hosts = Counter(addresses.shop_name(product.url or "") for product in page.products)
    name = (isinstance(snapshot, Saved) and snapshot.shop) or series_name(snapshot.source, "unnamed")
    return (hosts.most_common(1)[0][0] if hosts else None) or name


def _blocks(page: Page) -> Iterator[Block]:
    for name, attribute in _BLOCK_TYPES.items():
        yield from (_block(name, one) for one in getattr(page, attribute))


def _block(type: str, fields: Any) -> Block:
    content = b""
    with suppress(TypeError):
        content = orjson.dumps(fields, default=str)
    if not content or _NEEDS_CLEANING.search(content):
        content = orjson.dumps(clean(fields), default=str)
    return Block(key(type + content.decode()), type, content)


def _tuple_types(patterns: Sequence[PatternTable]) -> dict[str, list[Role]]:
    from webominer.miner.custom import columns
    from webominer.miner.seeds import SEED_TYPES

    return {
        f"tuple_{table.name}": [Role(column.role, column.type, column.repeatable) for column in columns(table)]
        for table in patterns
        if table.name not in SEED_TYPES
    }
