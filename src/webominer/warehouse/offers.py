"""From the products on a shop's new pages to observations and offers."""

from datetime import datetime
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, select

from webominer.warehouse import rows
from webominer.warehouse.fields import DESCRIPTORS, TERMS
from webominer.warehouse.history.mending import Mending
from webominer.warehouse.history.methods import method_of, store_methods
from webominer.warehouse.identity import descriptions, parameters
from webominer.warehouse.identity.card_index import CardIndex
from webominer.warehouse.identity.cards import Card
from webominer.warehouse.identity.retraction import Forgotten
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import observation, offer
from webominer.warehouse.times import date_id

_MEASURES = (*TERMS, "rating", "review_count", "confidence")


def store_products(
    connection: Connection, company_id: int, pages: dict[int, PageRecord], mending: Mending | None, forgotten: Forgotten
) -> dict[int, datetime | None]:
    """Gives the offers whose history is to be replayed, as `replay` takes them."""
    spare, relinked = parameters.learn(
        connection, company_id, (name for one in pages.values() for name in one.spare_parameters)
    )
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
    renamed = _write_offers(connection, company_id, {key: regrouping.offers[key] for key in news})
    index.save(regrouping)
    rows.delete_in(connection, offer.c.id, forgotten.offer_ids - regrouping.offers.keys())
    if mending:
        mending.apply(observations, {page_id: page.reader for page_id, page in pages.items()})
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
    _revise(connection, revised | {card.offer_id or 0 for card in index.new} | renamed)
    return news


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


def _write_offers(connection: Connection, company_id: int, offers: dict[int, list[Card]]) -> set[int]:
    """Gives the stored offers whose wording changed."""
    known = {
        row[0]: row[1:] for row in rows.where_in(connection, select(*offer.c["id", *DESCRIPTORS]), offer.c.id, offers)
    }
    new, edited, unedited, renamed = [], {}, {}, set()
    for offer_id, cards in offers.items():
        fields = descriptions.describe(cards)
        if offer_id not in known:
            new.append({"id": offer_id, "company_id": company_id, **fields})
        elif names := {name for name, old in zip(DESCRIPTORS, known[offer_id], strict=True) if fields[name] != old}:
            edited[offer_id] = fields
            renamed |= {offer_id} if names - {"url", "image"} else set()
        else:
            unedited[offer_id] = {name: value for name, value in fields.items() if name not in DESCRIPTORS}
    rows.insert(connection, offer, new)
    rows.update(connection, offer, edited)
    rows.update(connection, offer, unedited)
    return renamed


def _revise(connection: Connection, offer_ids: set[int]) -> None:
    for chunk in rows.chunks(offer_ids):
        revision = next(rows.new_ids(connection, "revision", 1))
        connection.execute(offer.update().where(offer.c.id.in_(chunk)).values(revision=revision))
