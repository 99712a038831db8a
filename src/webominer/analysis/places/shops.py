"""Shops' locations: set by the user, or read from the address in their pages."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import Connection, delete, func, insert, or_, select

from webominer.analysis import settings
from webominer.analysis.places.addresses import place_in
from webominer.analysis.places.gazetteer import Place, country_of, towns
from webominer.warehouse import page_bodies, shops
from webominer.warehouse.database import Database
from webominer.warehouse.schema.core import company, page, page_body
from webominer.warehouse.schema.questions import shop_location

_POSTAL_ADDRESS = re.compile(rb'\{[^{}]{0,600}"addressLocality"[^{}]{0,600}\}')
_ABOUT_THE_SHOP = ("contact", "kontakt", "impressum", "imprint", "about", "mentions-legales")
_PAGES_A_SHOP = 2
_FOOT = "footer, address, [role=contentinfo], #footer, .footer"
_UNMARKED_FOOT = 500
"""The characters at the end of a page that are taken as its foot, if nothing is marked as one."""


def set_location(connection: Connection, company_id: int, place: Place | None, *, by_user: bool) -> None:
    connection.execute(delete(shop_location).where(shop_location.c.company_id == company_id))
    if place:
        row = {"place": place.name, "latitude": place.latitude, "longitude": place.longitude, "set_by_user": by_user}
        connection.execute(insert(shop_location).values(company_id=company_id, **row))


def locations(connection: Connection) -> dict[int, Place]:
    rows = connection.execute(select(*shop_location.c["company_id", "place", "latitude", "longitude"]))
    return {id: Place(*place) for id, *place in rows}


def place_names(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(select(company.c.name, shop_location.c.place).join(shop_location)).all())


def update_locations(database: Database, wait: float) -> None:
    """Look at the new pages of the shops that have no location."""
    with database.read() as connection:
        done = int(settings.get(connection, settings.LOCATED) or 0)
        last = connection.scalar(select(func.max(page.c.id))) or 0
        if last == done:
            return
        done = done if done < last else 0
        with_pages = select(page_body.c.company_id).where(page_body.c.page_id > done).distinct()
        unplaced = connection.scalars(
            with_pages.where(page_body.c.company_id.not_in(select(shop_location.c.company_id)))
        )
        found = {id: next(_places(connection, id, done), None) for id in unplaced.all()}
    with database.write(wait) as connection:
        for id in found.keys() - locations(connection).keys():
            set_location(connection, id, found[id], by_user=False)
        settings.put(connection, settings.LOCATED, str(last))


def _places(connection: Connection, company_id: int, after: int) -> Iterator[Place]:
    country = country_of(shops.get(connection, company_id).host or "")
    is_about = func.coalesce(or_(*(func.lower(page.c.url).contains(word) for word in _ABOUT_THE_SHOP)), False)
    pages = select(page.c.id, is_about & (page.c.products == 0)).join(page_body, page_body.c.page_id == page.c.id)
    pages = pages.where(page.c.company_id == company_id, page.c.id > after, page.c.failure.is_(None))
    pages = pages.order_by(is_about.desc(), page.c.at.desc()).limit(_PAGES_A_SHOP)
    for id, is_whole in connection.execute(pages).all():
        body = page_bodies.read(connection, id) or b""
        if place := _stated_place(body, country) or _written_place(body, is_whole, country):
            yield place


def _stated_place(body: bytes, own_country: str) -> Place | None:
    """The one town in the page's schema.org addresses."""
    places: set[Place] = set()
    for written in _POSTAL_ADDRESS.findall(body)[:20] if b'"addressLocality"' in body else []:
        with suppress(ValueError):
            address = json.loads(written)
            town, region, country = (str(address.get(f"address{it}") or "") for it in ("Locality", "Region", "Country"))
            country = country or own_country
            if region or country:
                places.update((towns(town, (region, country)) or (towns(town, (country,)) if country else ()))[:1])
    return places.pop() if len(places) == 1 else None


def _written_place(body: bytes, is_whole: bool, country: str) -> Place | None:
    """Elsewhere than in the foot, an address may be a seller's or a maker's."""
    from webominer.page.dom import parse

    document = parse(body)
    for unseen in document.select("script, style, template, select"):
        unseen.extract()
    feet = [] if is_whole else document.select(f":is({_FOOT}):not(html, body, :is({_FOOT}):not(html, body) *)")
    parts = feet or document.select("body")
    text = ", ".join(line.strip(" ,") for part in parts for line in part.stripped_strings)
    return place_in(text if feet or is_whole else text[-_UNMARKED_FOOT:], country)
