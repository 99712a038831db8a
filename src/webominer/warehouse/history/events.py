"""What happens to an offer: it is sighted, or a complete look at where it was listed misses it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from webominer.warehouse.identity.grouping import SAME_VISIT

LAPSE = timedelta(days=30)
"""A listing no longer vouches for an offer that has been seen only elsewhere for this long."""


class Terms(NamedTuple):
    price: Decimal | None
    currency: str | None
    old_price: Decimal | None
    price_is_from: bool
    unit_price: Decimal | None
    unit: str | None
    shipping: Decimal | None
    availability: str | None


class Sighting(NamedTuple):
    at: datetime
    role: str
    listing_key: int | None
    confidence: float | None
    terms: Terms


class Look(NamedTuple):
    ended: datetime
    started: datetime
    listing_key: int


def in_order(sightings: list[Sighting]) -> Iterator[list[Sighting]]:
    """The sightings of each instant: one for each role, the most trustworthy first."""
    if len(sightings) == 1:
        yield sightings
        return
    for _, same_time in groupby(sorted(sightings, key=lambda sighting: sighting.at), lambda sighting: sighting.at):
        ranked = list(same_time)
        if len(ranked) > 1:
            ranked.sort(key=_doubt)
            ranked = sorted({sighting.role: sighting for sighting in reversed(ranked)}.values(), key=_doubt)
        yield ranked


def _doubt(sighting: Sighting) -> tuple[object, ...]:
    price = sighting.terms.price
    return price is None, -(sighting.confidence or 0), price or 0, sighting.role, str(sighting.terms)


def absences(sightings: list[Sighting], looks: Iterable[Look]) -> list[datetime]:
    """The times at which the last listing that held the offer was found to be without it."""
    placed = sorted((sighting for sighting in sightings if sighting.listing_key is not None), key=lambda s: s.at)
    times = [sighting.at for sighting in placed]
    holders: dict[int | None, Sighting] = {}
    found = []
    taken = 0
    for look in sorted(looks):
        while taken < len(placed) and times[taken] <= look.ended:
            holders[placed[taken].listing_key] = placed[taken]
            taken += 1
        held = holders.get(look.listing_key)
        if held is None or held.at >= look.started:
            continue
        del holders[look.listing_key]
        # A missing product page outweighs any listing but one of the same visit.
        since = look.started - SAME_VISIT if held.role == "detail" else times[taken - 1] - LAPSE
        still_listed = any(holder.role == "list" and holder.at >= since for holder in holders.values())
        same_visit = placed[bisect_left(times, look.started) : bisect_left(times, look.ended + SAME_VISIT)]
        if not still_listed and all(sighting.listing_key == look.listing_key for sighting in same_visit):
            found.append(look.ended)
    return found
