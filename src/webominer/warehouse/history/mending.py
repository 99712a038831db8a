"""What reading a page again says about the earlier readings of it, and of the pages whose bytes were not kept."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from webominer.warehouse import rows
from webominer.warehouse.history import looks
from webominer.warehouse.history import observations as marks
from webominer.warehouse.history.methods import UNRECORDED, Method, Methods
from webominer.warehouse.history.stock import IN_STOCK
from webominer.warehouse.identity.grouping import SAME_VISIT
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import observation, page
from webominer.warehouse.schema.history import reading_method

_FOUND_IN_BYTES = ("empty", "bot_check", "needs_browser", "loads_more", "over_limit")
_PRICE_FIELDS = ("price", "currency", "old_price", "price_is_from", "unit_price", "unit", "method_key")


def marked(bits: int) -> ColumnElement[int]:
    return func.coalesce(observation.c.marks, 0).bitwise_or(bits)


class EarlierReading:
    """What some stored pages said. Make it before they are replaced."""

    def __init__(self, connection: Connection, company_id: int, replacements: Mapping[int, PageRecord]) -> None:
        self._connection, self._company_id = connection, company_id
        self._methods = Methods(connection, company_id)
        old = rows.where_in(connection, select(observation), observation.c.page_id, replacements)
        self._old = {(row.page_id, row.offer_id): row for row in old}
        self._by_another_reader: set[int] = set()
        self.unlooked: set[int] = set()
        """The offers of the listings whose looks rested on what is now read differently."""
        for stored in rows.where_in(connection, select(page), page.c.id, replacements):
            new = replacements[stored.id]
            _keep_what_fetching_showed(stored, new)
            if new.reader not in (stored.reader or UNRECORDED.reader, None):
                self._by_another_reader.add(stored.id)
            if (stored.kind, stored.next_key, stored.failure) != (
                new.kind,
                new.next_key,
                new.failure,
            ) or not new.products:
                self.unlooked |= looks.withdraw(connection, company_id, stored.listing_key, stored.at)

    def mend(self, new_rows: list[dict[str, Any]]) -> None:
        """Mark the new observations, which are not yet stored, and correct the older ones."""
        reread = self._by_another_reader
        of_shop = select(func.min(page.c.at)).where(page.c.company_id == self._company_id)
        first_look = self._connection.scalar(of_shop) if reread else None
        lost = dict(self._old)
        for new in new_rows:
            if old := lost.pop((new["page_id"], new["offer_id"]), None):
                self._compare(old, new)
            elif new["page_id"] in reread and first_look and new["at"] - first_look >= SAME_VISIT:
                new["marks"] = marks.FOUND_LATE
        seen = observation.c
        for old in lost.values():
            if old.page_id in reread:
                last = select(func.max(seen.at)).where(seen.offer_id == old.offer_id, seen.at < old.at)
                of_last = (seen.offer_id == old.offer_id, seen.at == self._connection.scalar(last))
                self._connection.execute(observation.update().where(*of_last).values(marks=marked(marks.DROPPED)))

    def _compare(self, old: rows.AnyRow, new: dict[str, Any]) -> None:
        was, now = self._methods[old.method_key], self._methods[new["method_key"]]
        bits = (old.marks or 0) & ~marks.MISREAD
        if was.reader != now.reader or old.former_reader:
            new["former_reader"] = old.former_reader or was.reader
        if (old.availability or IN_STOCK) != (new["availability"] or IN_STOCK):
            bits |= marks.STOCK_CORRECTED
        if old.price != new["price"] or old.currency not in (None, new["currency"]):
            bits = bits & ~(marks.ACCEPTED | marks.REJECTED) | marks.PRICE_CORRECTED
            if old.price is not None and new["price"] is not None and was.reader != now.reader:
                self._mend_others(old, new, was, now)
        new["marks"] = bits or None

    def _mend_others(self, old: rows.AnyRow, new: dict[str, Any], was: Method, now: Method) -> None:
        """The same amount in the same place was the same mistake. Other amounts from a wrong place are no prices."""
        seen, known = observation.c, reading_method.c
        if was == UNRECORDED:
            alike = seen.method_key.is_(None) & (seen.card_id == old.card_id)
        else:
            names = ("version", "rules", "source", "template", "price_slot")
            same = (known[name] == getattr(was, name) for name in names)
            alike = seen.method_key.in_(select(known.key).where(known.company_id == self._company_id, *same))
        others = observation.update().where(seen.offer_id == old.offer_id, alike)
        corrected = {name: new[name] for name in _PRICE_FIELDS} | {"former_reader": was.reader}
        self._connection.execute(
            others.where(seen.price == old.price).values(**corrected, marks=marked(marks.PRICE_CORRECTED))
        )
        if was != UNRECORDED and was.rules != now.rules and old.price != new["price"]:
            self._connection.execute(others.values(marks=marked(marks.MISREAD)))


def _keep_what_fetching_showed(stored: rows.AnyRow, new: PageRecord) -> None:
    """A crawl knows more than a page's bytes: a next link in a header, and whether the answer came whole."""
    new.set_next(new.next_url or stored.next_url)
    if new.reader and new.failure in (None, "cut_short") and stored.failure not in _FOUND_IN_BYTES:
        new.failure = stored.failure
