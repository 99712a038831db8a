"""Reading a shop's kept pages again, after an upgrade, a correction or an audit."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from sqlalchemy import select

from webominer.errors import WebominerError
from webominer.ingest.extraction import Extractor
from webominer.ingest.kept_pages import kept_pages
from webominer.ingest.loader import Loader
from webominer.ingest.report import LoadReport
from webominer.ingest.wrappers import pin_slot
from webominer.sources.snapshot import Snapshot, Unreadable
from webominer.warehouse import shops
from webominer.warehouse.database import Database
from webominer.warehouse.identity.cards import Sign
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import company, page

PREVIEW_COLUMNS = ("page_id", "page_url", "url", "title", "field", "before", "after")
_PREVIEWED = ("title", "price", "currency", "old_price", "availability", "image", "brand", "sku", "shipping")


def reread(
    database: Database,
    company_id: int,
    pin: tuple[str, str, str] | None = None,
    older: Iterable[Snapshot | Unreadable] = (),
    workers: int | None = None,
) -> LoadReport:
    """Replace what the kept pages and the `older` snapshots said, and mend the history. No look is judged anew.

    `pin` is a template, a role and the slot that the shop's wrapper is to use for it from now on.
    """
    if pin:
        with database.write(shared=True) as connection:
            pin_slot(connection, company_id, *pin)
    extractor = _extractor(database, company_id)
    pages = extractor.map(chain(older, kept_pages(database.read, page.c.company_id == company_id)), workers)
    return Loader(database, extractor, again=True, workers=workers, judges_looks=False).store(pages)


def preview(database: Database, company_id: int, corrections: str | None, most_pages: int) -> Iterator[dict[str, Any]]:
    """Each value that these corrections would alter on the shop's latest pages. Nothing is stored."""
    now = _extractor(database, company_id)
    assert now.shop
    wrapper = now.settings[now.shop].wrapper
    settings = now.settings[now.shop]._replace(wrapper=wrapper and wrapper | {"selectors": {}}, corrections=corrections)
    then = replace(now, settings={now.shop: settings})
    with database.read() as connection:
        latest = select(page.c.id).where(page.c.company_id == company_id, page.c.products > 0)
        page_ids = connection.scalars(latest.order_by(page.c.at.desc(), page.c.id).limit(most_pages)).all()
    for page_id in page_ids:
        for kept in kept_pages(database.read, page.c.id == page_id):
            before, after = (_by_product(extractor(kept)) for extractor in (now, then))
            for name in before | after:
                old, new = before.get(name), after.get(name)
                about = {"page_id": page_id, "page_url": kept.url, "url": (new or old).url, "title": (new or old).title}
                for field in _PREVIEWED if old and new else ("title",):
                    if (was := getattr(old, field, None)) != (will_be := getattr(new, field, None)):
                        yield about | {"field": field, "before": was, "after": will_be}


def _by_product(read: object) -> Any:
    if not isinstance(read, PageRecord):
        raise WebominerError(str(read))
    signs: list[Sign] = [showing.sign for showing in read.showings]
    urls = [sign.url_key for sign in signs]
    is_unique = None not in urls and len(set(urls)) == len(urls)
    return dict(zip(urls if is_unique else range(len(urls)), read.products, strict=True))


def _extractor(database: Database, company_id: int) -> Extractor:
    with database.read() as connection:
        name = connection.execute(select(company.c.name).where(company.c.id == company_id)).scalar_one()
        return Extractor(shops.shop_settings(connection, [company_id], proposed=True), name)
