"""Reading the period and observation tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, islice, zip_longest
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, false, func, literal, select

from webominer.warehouse.fields import TERMS
from webominer.warehouse.rows import within
from webominer.warehouse.schema.columns import Instant
from webominer.warehouse.schema.core import company, observation, offer, page, period

Row = dict[str, Any]

_NAMED = (offer.c.id.label("offer_id"), company.c.name.label("shop"), offer.c.title)

_CODES = ("sku", "url")
"""They tell offers with one title apart when a history is loaded again."""

_OBSERVED = ("at", *TERMS, "rating", "review_count", "confidence")

PERIOD_COLUMNS = ("offer_id", "shop", "title", "at", "until", *TERMS, "gone", "flag", *_CODES)
OBSERVATION_COLUMNS = ("offer_id", "shop", "title", *_OBSERVED, "page_url", *_CODES)


@dataclass(frozen=True, slots=True)
class Scope:
    since: datetime | None
    until: datetime | None
    company_ids: list[int] | None
    offer_ids: list[Select[Any] | list[int]]
    """An offer must be in each of these."""
    limit: int | None
    offset: int
    warnings: list[str]
    """What the filters assumed or left out."""
    tests: Sequence[ColumnElement[bool]] = ()

    def offers(self, offer_id: ColumnElement[Any], company_id: ColumnElement[Any]) -> list[ColumnElement[bool]]:
        conditions: list[ColumnElement[bool]] = [offer_id.in_(ids) for ids in self.offer_ids]
        return conditions if self.company_ids is None else [*conditions, company_id.in_(self.company_ids)]

    def times(self, at: ColumnElement[Any]) -> list[ColumnElement[bool]]:
        return within(at, self.since, self.until)


def observations(connection: Connection, scope: Scope) -> list[Row]:
    of = observation.c
    query = select(*_NAMED, *of[_OBSERVED], page.c.url.label("page_url"), *offer.c[_CODES])
    query = query.select_from(offer.join(company).join(observation).join(page, page.c.id == of.page_id))
    query = query.where(*scope.offers(of.offer_id, offer.c.company_id), *scope.times(of.at))
    found = connection.execute(query.order_by(of.offer_id, of.at).limit(scope.limit).offset(scope.offset or None))
    return [dict(zip(OBSERVATION_COLUMNS, row, strict=True)) for row in found]


def periods(connection: Connection, scope: Scope) -> list[Row]:
    of = period.c
    query = select(*_NAMED, of.valid_from, of.valid_to, *of[TERMS], false().label("gone"), of.flag, *offer.c[_CODES])
    query = query.select_from(offer.join(company).join(period)).where(*scope.offers(offer.c.id, offer.c.company_id))
    if scope.since:
        other = period.alias().c
        earlier = select(func.max(other.valid_from)).where(
            other.offer_id == offer.c.id, other.valid_from <= scope.since
        )
        in_force = func.coalesce(earlier.scalar_subquery(), literal(scope.since, Instant()))
        query = query.where(of.valid_from >= in_force)
    with connection.execute(query.order_by(offer.c.id, of.valid_from)) as found:
        steps = (step for _, of_offer in groupby(found, lambda row: row[0]) for step in _with_absences(of_offer))
        chosen = (
            step
            for step in steps
            if not (scope.until and step["at"] > scope.until)
            and not (scope.since and step["until"] and step["until"] <= scope.since)
        )
        return list(islice(chosen, scope.offset, None if scope.limit is None else scope.offset + scope.limit))


def _with_absences(stored: Iterable[Any]) -> Iterator[Row]:
    steps = [dict(zip(PERIOD_COLUMNS, row, strict=True)) for row in stored]
    for step, following in zip_longest(steps, steps[1:]):
        yield step
        back = following["at"] if following else None
        if step["until"] != back:
            yield step | dict.fromkeys((*TERMS, "flag")) | {"at": step["until"], "until": back, "gone": True}
