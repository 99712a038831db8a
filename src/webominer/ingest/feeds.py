"""Making a platform's product feed fit the shop's pages. The feed alone does not say enough."""

from collections.abc import Iterable
from itertools import compress

from sqlalchemy import Connection, select

from webominer import addresses
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import observation, offer, page
from webominer.warehouse.schema.identity import card


class FeedAdapter:
    def __init__(self, known_urls: Iterable[str], currency: str | None = None) -> None:
        self._currency = currency
        self._listed_by_variant: set[str] = set()
        self._note_urls(known_urls)

    def note_page(self, record: PageRecord, currency: str | None) -> None:
        self._currency = self._currency or currency or next((one.currency for one in record.products), None)
        self._note_urls(one.url for one in record.products if one.url)

    def adapt(self, record: PageRecord, stored_keys: Iterable[int | None] = ()) -> None:
        """Leave out the products whose variants have cards of their own, which would else be stored twice."""
        stored = set(stored_keys)
        kept = [
            addresses.path_and_query(one.url)[0] not in self._listed_by_variant or showing.sign.url_key in stored
            for one, showing in zip(record.products, record.showings, strict=True)
        ]
        record.products = list(compress(record.products, kept))
        record.provenances = list(compress(record.provenances, kept))
        record.showings = list(compress(record.showings, kept))
        if self._currency and "/products.json" in (record.url or ""):  # Shopify's feed names no currency
            for product in record.products:
                product.currency = self._currency

    def _note_urls(self, urls: Iterable[str]) -> None:
        self._listed_by_variant.update(addresses.path_and_query(url)[0] for url in urls if "variant=" in url)


def fit_as_before(connection: Connection, record: PageRecord) -> None:
    """If this is a stored feed that is read again, give it back what the crawl knew of the shop."""
    if not any(how.source == "feed" for how in record.provenances):
        return
    same = (page.c.company_id == record.company_id, page.c.digest == record.digest, page.c.at == record.at)
    if page_ids := connection.scalars(select(page.c.id).where(*same)).all():
        query = select(observation.c.currency, card.c.url_key).join(card, card.c.id == observation.c.card_id)
        before = connection.execute(query.where(observation.c.page_id.in_(page_ids))).all()
        variants = select(offer.c.url).where(offer.c.company_id == record.company_id, offer.c.url.contains("variant="))
        adapter = FeedAdapter(connection.scalars(variants), before[0].currency if before else None)
        adapter.adapt(record, (row.url_key for row in before))
