"""A table's dates. All of them together settle whether the day or the month comes first."""

import re
from datetime import datetime, time, timedelta

from webominer.errors import WebominerError
from webominer.formats.rows import as_text
from webominer.sources.catalogue.layout import Layout, Record
from webominer.sources.dates import readings

_FIELDS = ("date", "sale_from", "sale_to", "until", "other_date")
_IN_HEADING = {"dmy": re.compile(r"\b(?:dd?|tt|jj)\W?mm?\W?[yja]", re.I), "mdy": re.compile(r"\bmm?\W?dd?\W?y", re.I)}


class DateColumns:
    def __init__(self, layout: Layout, records: list[Record]) -> None:
        options = layout.options
        proofs: dict[str, tuple[int, str]] = {}
        for record in records:
            for name in record.keys() & _FIELDS:
                if len(found := readings(text := as_text(record[name]))) == 1 and "" not in found:
                    proofs.setdefault(min(found), (record["line"], text))
        stated = [order for order, form in _IN_HEADING.items() if any(map(form.search, layout.headings))]
        usual = options.remembered.date_order if options.remembered else None
        orders = [options.date_order] if options.date_order else list(proofs) or stated
        self._order = orders[0] if len(orders) == 1 else None if orders else usual
        if options.date_order and (against := [proof for order, proof in proofs.items() if order != self._order]):
            raise WebominerError(f"line {against[0][0]}: {against[0][1]!r} is not a date in the order {self._order}")

    def time(self, record: Record, name: str) -> datetime:
        text = as_text(record[name])
        if name == "date" and "clock" in record and ":" in (clock := as_text(record["clock"])) and ":" not in text:
            text = f"{text} {clock}"
        times = self._times(record, text)
        if len(times) > 1:
            raise self._unclear(record, text, times)
        return times[0]

    def is_sale_on(self, record: Record, at: datetime) -> bool:
        """A sale's dates need to be clear only as far as they decide this."""
        first, last = (as_text(record.get(name, "")) for name in ("sale_from", "sale_to"))
        if period := as_text(record.get("sale_period", "")):
            bounds = re.split(r"\s*/\s*" if period.count("/") == 1 else r"\s+(?:[-–/]|to|bis)\s+", period)
            if len(bounds) != 2:
                example = "2026-03-01/2026-03-08"
                raise WebominerError(f"line {record['line']}: {period!r} is not two dates, such as {example}")
            first, last = bounds
        starts, ends = (self._times(record, text) if re.search("[1-9]", text) else [] for text in (first, last))
        has_begun = {start <= at for start in starts} or {True}
        # A last day with no time of day counts to its end.
        lasts = {at <= end or (end.time() == time.min and at < end + timedelta(days=1)) for end in ends} or {True}
        if has_begun == {False} or lasts == {False}:
            return False
        if len(has_begun) > 1 or len(lasts) > 1:
            raise self._unclear(record, *((first, starts) if len(has_begun) > 1 else (last, ends)))
        return True

    def _times(self, record: Record, text: str) -> list[datetime]:
        if not (found := readings(text)):
            raise WebominerError(f"line {record['line']}: {text[:60]!r} is not a date; write it like 2026-03-31")
        return [found[self._order]] if self._order in found else list(found.values())

    def _unclear(self, record: Record, text: str, times: list[datetime]) -> WebominerError:
        return WebominerError(
            f"line {record['line']}: {text!r} may be {' or '.join(f'{at.day} {at:%B %Y}' for at in times)}; "
            "give --date-order dmy or --date-order mdy"
        )
