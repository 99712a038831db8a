"""From the products on a shop's new pages to observations, offers and their histories."""

from collections import Counter, defaultdict
from typing import Any

from sqlalchemy import Connection, func, select

from webominer.warehouse import rows
from webominer.warehouse.fields import DESCRIPTORS, TERMS
from webominer.warehouse.history import derived_tables
from webominer.warehouse.history.events import Sighting, Terms
from webominer.warehouse.history.timeline import Timeline
from webominer.warehouse.identity import descriptions
from webominer.warehouse.identity.card_index import CardIndex
from webominer.warehouse.identity.cards import Card
from webominer.warehouse.identity.retraction import Forgotten
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import observation, offer
from webominer.warehouse.schema.identity import look
from webominer.warehouse.times import date_id


def store_products(
    connection: Connection, company_id: int, pages: dict[int, PageRecord], forgotten: Forgotten
) -> Counter[str]:
    """Gives the number of new changes of each kind."""
    signs = [showing.sign for page in pages.values() for showing in page.showings]
    index = CardIndex(connection, company_id, [*signs, *forgotten.signs])
    stored_details = {card.id: card.details for card in index.cards.values()}
    shown = {
        page_id: [index.show(showing, page.at, page.address_key, page_id) for showing in page.showings]
        for page_id, page in pages.items()
    }
    regrouping = index.regroup(forgotten.heirs)
    disturbed = regrouping.disturbed() | (forgotten.offer_ids & regrouping.offers.keys())
    observations, sightings = _observations(company_id, pages, shown)
    query = select(*(offer.c[name] for name in (*TERMS, "id", "gone", "flag", "memory", "last_seen", *DESCRIPTORS)))
    known = {row.id: row for row in rows.where_in(connection, query, offer.c.id, disturbed | sightings.keys())}
    timelines = _continued(connection, company_id, known, sightings, disturbed)
    renamed = _write_offers(
        connection, company_id, known, {key: regrouping.offers[key] for key in (*sightings, *disturbed)}, timelines
    )
    index.save(regrouping)
    rows.delete_in(connection, offer.c.id, forgotten.offer_ids - regrouping.offers.keys())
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

    changes = derived_tables.append(connection, company_id, timelines, known.keys() & timelines.keys())
    changes.update(derived_tables.replay(connection, company_id, (disturbed | sightings.keys()) - timelines.keys()))
    return changes


def _observations(
    company_id: int, pages: dict[int, PageRecord], shown: dict[int, list[Card]]
) -> tuple[list[dict[str, Any]], dict[int, list[Sighting]]]:
    observations = []
    sightings: defaultdict[int, list[Sighting]] = defaultdict(list)
    for page_id, page in pages.items():
        of_page = {"page_id": page_id, "company_id": company_id, "at": page.at, "date_id": date_id(page.at)}
        for position, (card, product) in enumerate(zip(shown[page_id], page.products, strict=True)):
            measures = {name: getattr(product, name) for name in (*TERMS, "rating", "review_count", "confidence")}
            observations.append(
                {**of_page, "position": position, "offer_id": card.offer_id, "card_id": card.id, **measures}
            )
            terms = Terms._make(measures[name] for name in TERMS)
            sighting = Sighting(page.at, card.sign.role, card.sign.listing_key, product.confidence, terms)
            sightings[card.offer_id or 0].append(sighting)
    return observations, sightings


def _continued(
    connection: Connection,
    company_id: int,
    known: dict[int, rows.AnyRow],
    sightings: dict[int, list[Sighting]],
    disturbed: set[int],
) -> dict[int, Timeline]:
    """The timelines of the offers whose new sightings come after all that is known. The others must be replayed."""
    last_look = connection.scalar(select(func.max(look.c.ended)).where(look.c.company_id == company_id))
    timelines = {}
    for offer_id, new in sightings.items():
        start, row = min(sighting.at for sighting in new), known.get(offer_id)
        if (
            offer_id in disturbed
            or (last_look and start <= last_look)
            or (row and (row.gone or start <= row.last_seen))
        ):
            continue
        timelines[offer_id] = Timeline(Terms._make(row[: len(TERMS)]), row.flag, row.memory) if row else Timeline()
        timelines[offer_id].play(new, [])
    return timelines


def _write_offers(
    connection: Connection,
    company_id: int,
    known: dict[int, rows.AnyRow],
    offers: dict[int, list[Card]],
    timelines: dict[int, Timeline],
) -> set[int]:
    """Gives the stored offers whose wording changed."""
    by_columns: defaultdict[tuple[bool, int], dict[int, dict[str, Any]]] = defaultdict(dict)
    renamed = set()
    for offer_id, cards in offers.items():
        fields = descriptions.describe(cards)
        if row := known.get(offer_id):
            edited = {
                name for name, value in zip(DESCRIPTORS, row[-len(DESCRIPTORS) :], strict=True) if fields[name] != value
            }
            if edited - {"url", "image"}:
                renamed.add(offer_id)
            elif not edited:
                fields = {name: value for name, value in fields.items() if name not in DESCRIPTORS}
        if offer_id in timelines:
            fields |= derived_tables.state(timelines[offer_id])
        by_columns[offer_id in known, len(fields)][offer_id] = fields
    for (is_known, _), alike in by_columns.items():
        if is_known:
            rows.update(connection, offer, alike)
        else:
            rows.insert(connection, offer, [{"id": key, "company_id": company_id, **row} for key, row in alike.items()])
    return renamed


def _revise(connection: Connection, offer_ids: set[int]) -> None:
    for chunk in rows.chunks(offer_ids):
        revision = next(rows.new_ids(connection, "revision", 1))
        connection.execute(offer.update().where(offer.c.id.in_(chunk)).values(revision=revision))
