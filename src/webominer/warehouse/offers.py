"""From the products on a shop's new pages to observations and offers."""

from collections import Counter
from datetime import datetime
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, select

from webominer.warehouse import rows
from webominer.warehouse.fields import DESCRIPTORS, TERMS
from webominer.warehouse.history.mending import EarlierReading
from webominer.warehouse.history.methods import method_of, store_methods
from webominer.warehouse.history.replay import replay
from webominer.warehouse.identity import descriptions, parameters
from webominer.warehouse.identity.card_index import CardIndex
from webominer.warehouse.identity.cards import Card
from webominer.warehouse.identity.retraction import forget
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import observation, offer
from webominer.warehouse.times import date_id

_MEASURES = (*TERMS, "rating", "review_count", "confidence")


def store_products(
    connection: Connection, company_id: int, pages: dict[int, PageRecord], replaced: set[int], earlier: EarlierReading
) -> Counter[str]:
    """Gives how many more changes of each kind the history has."""
    forgotten = forget(connection, replaced)
    shown_spare = (name for page in pages.values() for name in page.spare_parameters)
    spare, relinked = parameters.learn(connection, company_id, shown_spare)
    signs = [showing.sign for page in pages.values() for showing in page.showings]
    index = CardIndex(connection, company_id, [*signs, *forgotten.signs, *relinked])
    stored_details = {card.id: card.details for card in index.cards.values()}
    shown = {
        page_id: [index.show(showing, page.at, page.address_key, page_id) for showing in page.showings]
        for page_id, page in pages.items()
    }
    regrouping = index.regroup(forgotten.heirs, spare)
    disturbed = regrouping.disturbed() | (forgotten.offer_ids & regrouping.offers.keys())
    observations = _observations(connection, company_id, pages, shown)
    news: dict[int, datetime | None] = {
        row["offer_id"]: row["at"] for row in sorted(observations, key=itemgetter("at"), reverse=True)
    }
    news |= dict.fromkeys(disturbed)
    columns = {offer_id: descriptions.describe(regrouping.offers[offer_id]) for offer_id in news}
    renamed = _write_new_offers(connection, company_id, columns)
    index.save(regrouping)
    rows.delete_in(connection, offer.c.id, forgotten.offer_ids - regrouping.offers.keys())
    earlier.mend(observations)
    rows.insert(connection, observation, observations)

    redescribed = {
        offer_id: descriptions.latest_details(cards)
        for offer_id, cards in regrouping.offers.items()
        if offer_id in disturbed or any(card.details != stored_details.get(card.id) for card in cards)
    }
    descriptions.replace_details(connection, redescribed)
    reviews = [
        (card.offer_id or 0, review)
        for page_id, page in pages.items()
        for card, product in zip(shown[page_id], page.products, strict=True)
        for review in product.reviews
    ]
    revised = descriptions.add_reviews(connection, reviews) | redescribed.keys()
    if revised := revised | {card.offer_id or 0 for card in index.new} | renamed:
        revision = next(rows.new_ids(connection, "revision", 1))
        for offer_id in revised:
            columns.setdefault(offer_id, {})["revision"] = revision
    news |= dict.fromkeys(earlier.unlooked)
    return replay(connection, company_id, news, () if replaced else pages.keys(), columns)


def _observations(
    connection: Connection, company_id: int, pages: dict[int, PageRecord], shown: dict[int, list[Card]]
) -> list[dict[str, Any]]:
    observations = []
    used = set()
    for page_id, page in pages.items():
        of_page = {"page_id": page_id, "company_id": company_id, "at": page.at, "date_id": date_id(page.at)}
        of_page |= {"former_reader": None, "marks": None}
        corrections = (page.reader or "").partition("|")[2]
        methods = [method_of(how, corrections) for how in page.provenances]
        used.update(methods)
        for position, (card, product, method) in enumerate(zip(shown[page_id], page.products, methods, strict=True)):
            own = {"position": position, "offer_id": card.offer_id, "card_id": card.id, "method_key": method.key}
            observations.append(of_page | own | {name: getattr(product, name) for name in _MEASURES})
    store_methods(connection, company_id, used)
    return observations


def _write_new_offers(connection: Connection, company_id: int, columns: dict[int, dict[str, Any]]) -> set[int]:
    """Add bare rows for the new offers, and take what is unchanged out of `columns`. Gives the reworded offers."""
    known = rows.where_in(connection, select(*offer.c["id", *DESCRIPTORS]), offer.c.id, columns)
    new = sorted(columns.keys() - {row.id for row in known})
    rows.insert(connection, offer, [{"id": offer_id, "company_id": company_id} for offer_id in new])
    reworded = set()
    for offer_id, *stored in known:
        fields = columns[offer_id]
        edited = {name for name, old in zip(DESCRIPTORS, stored, strict=True) if fields[name] != old}
        if not edited:
            columns[offer_id] = {name: value for name, value in fields.items() if name not in DESCRIPTORS}
        elif edited - {"url", "image"}:
            reworded.add(offer_id)
    return reworded
