"""The shops around a town, or in a region or country."""

from decimal import Decimal

from sqlalchemy import Connection

from webominer.analysis.amounts import Amount, read_number
from webominer.analysis.places.gazetteer import Area, Place, areas, lies_in, resolve, towns
from webominer.analysis.places.shops import locations
from webominer.errors import UsageError
from webominer.warehouse import shops

DEFAULT_KM = 50

_SMALL_TOWN = 50_000
"""A name that fits only a town this small may have meant a region abroad that is not known here."""
_LARGE_TOWN = 250_000
"""A town this large is as likely to be meant as a state or province of its name elsewhere."""


def shops_near(connection: Connection, text: str, within: Amount) -> tuple[dict[int, float | None], list[str]]:
    """Each such shop's id with its distance in km, which an area does not give; and warnings."""
    placed, reach, warnings = locations(connection), read_number("the distance", within), []
    if unplaced := [name for id, name in shops.names(connection).items() if id not in placed]:
        some = ", ".join(unplaced[:3]) + (f" and {len(unplaced) - 3} more" if len(unplaced) > 3 else "")
        warnings.append(
            f"these shops have no location and are left out: {some}; set one (`webominer shops SHOP --location PLACE`)"
        )
    area = _area(text)
    city = _city_of(area, text) if area else None
    if area and (reach is None or not city):
        if reach is not None:
            warnings.append(f"{area.name} is not a town, so the distance does not apply")
        elif city and area.region:
            warnings.append(f"this is all of {area.name}; for {city.name}, give a distance (`--within`)")
        return {id: None for id, place in placed.items() if lies_in(place, area)}, warnings
    centre = city or resolve(text)
    if 0 < centre.population < _SMALL_TOWN and "," not in text:
        if not all(lies_in(place, Area("", (centre.country,))) for place in placed.values()):
            raise UsageError(
                f"{text!r} is known only as a small town. If you mean that town, write {centre.name!r}; "
                "for a region, name a town in it and a distance (`--within`)"
            )
        warnings.append(f"{text} was taken to be the town {centre.name}")
    distances = {id: centre.distance_km(place) for id, place in placed.items()}
    reach = Decimal(DEFAULT_KM) if reach is None else reach
    return {id: round(km, 1) for id, km in distances.items() if km <= reach}, warnings


def town(text: str) -> Place:
    """A shop's place, which cannot be a whole region."""
    if not (area := _area(text)):
        return resolve(text)
    if (city := _city_of(area, text)) is None:
        raise UsageError(f"{area.name} is not a town; name a town in it, as in 'TOWN, {area.name}'")
    return city


def _area(text: str) -> Area | None:
    found = areas(text)
    choices = [it.name if it.region or len(it.countries) > 1 else f"{it.name}, {it.countries[0]}" for it in found]
    if found and found[0].region and "," not in text and len(text) > 3:
        choices += [it.name for it in towns(text.strip()) if it.population >= _LARGE_TOWN and not lies_in(it, found[0])]
    if len(choices) > 1:
        raise UsageError(f"{text!r} names several places; write one of {', '.join(map(repr, choices))}")
    return found[0] if found else None


def _city_of(area: Area, text: str) -> Place | None:
    """Such as New York or Luxembourg."""
    return next((it for it in towns(text.partition(",")[0].strip()) if lies_in(it, area)), None)
