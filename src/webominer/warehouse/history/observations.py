"""The evidence about one offer: its observations, grouped into visits, and the complete looks that may miss it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from webominer.warehouse.history.methods import Method
from webominer.warehouse.identity.grouping import SAME_VISIT

SURE = 0.8
"""A reading with less confidence cannot overrule another."""

LIKELY = 0.5
"""A reading with less confidence is more often wrong than right."""

# The bits of `Observation.marks`.
ACCEPTED = 1
REJECTED = 2
MISREAD = 4  # a correction has shown that its slot does not hold the price
PRICE_CORRECTED = 8  # when its page was read again
STOCK_CORRECTED = 16
FOUND_LATE = 32  # only when its page was read again, so the offer may be older
DROPPED = 64  # the next page lost the offer when it was read again, so its absence is our doing


class Terms(NamedTuple):
    price: Decimal | None
    currency: str | None
    old_price: Decimal | None
    price_is_from: bool
    unit_price: Decimal | None
    unit: str | None
    shipping: Decimal | None
    availability: str | None


class Observation(NamedTuple):
    at: datetime
    page_id: int
    role: str
    listing_key: int | None
    own_key: int | None
    """Of the product's own page."""
    confidence: float
    marks: int
    former_reader: str | None
    """The `Method.reader` that first read its page, if it has been read again."""
    method: Method
    terms: Terms

    @property
    def source(self) -> str:
        """Where it was seen: one listing, one product page, or one kind of carousel."""
        return f"{self.role} {self.method.template if self.role == 'related' else self.listing_key}"

    @property
    def has_failed_audit(self) -> bool:
        return self.method.failed_since is not None and self.at >= self.method.failed_since

    @property
    def is_weak(self) -> bool:
        """Such an observation counts only where there is no other."""
        return self.role == "related" or self.has_failed_audit

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE or not self.method.version or bool(self.marks & ACCEPTED)

    def follows(self, earlier: "Observation", corrected: int) -> bool:
        """Whether one reader stands behind both. `corrected` is the mark of the field that is to be compared."""
        return not self._readers(corrected).isdisjoint(earlier._readers(corrected))

    def _readers(self, corrected: int) -> set[str]:
        former = None if self.marks & corrected else self.former_reader
        return {self.method.reader, former or self.method.reader}

    def having(self, **terms: object) -> "Observation":
        return self._replace(terms=self.terms._replace(**terms))  # type: ignore[arg-type]


class Look(NamedTuple):
    ended: datetime
    started: datetime
    listing_key: int
    version: int


def visits(observations: Sequence[Observation]) -> Iterator[list[Observation]]:
    """Group observations, which are in order of time. A visit ends after 12 hours, or when a source is seen again."""
    visit: list[Observation] = []
    seen: dict[str, datetime] = {}
    for one in observations:
        source = one.source
        is_repeat = one.role != "related" and seen.get(source, one.at) < one.at
        if visit and (is_repeat or one.at - visit[0].at >= SAME_VISIT):
            # Those of one instant stay together, whatever their order.
            visit, same_time = [old for old in visit if old.at < one.at], [old for old in visit if old.at == one.at]
            yield visit
            visit, seen = same_time, {old.source: old.at for old in same_time}
        visit.append(one)
        seen.setdefault(source, one.at)
    if visit:
        yield visit


def ranked(visit: list[Observation]) -> list[Observation]:
    """One observation for each source, the most trustworthy first."""
    if len(visit) == 1:
        return visit
    best: dict[str, Observation] = {}
    for one in sorted(visit, key=_distrust):
        best.setdefault(one.source, one)
    return list(best.values())


def _distrust(one: Observation) -> tuple[object, ...]:
    price = one.terms.price
    return one.is_weak, price is None, not one.is_sure, one.at, one.role, price or 0, str(one[3:])


def strongest(observations: list[Observation]) -> list[Observation]:
    return [one for one in observations if not one.is_weak] or observations
