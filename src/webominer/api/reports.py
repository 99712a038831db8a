"""The report of a period. See docs/report.md."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from webominer.analysis.questions.filters import listed
from webominer.api.history import History
from webominer.api.pricing import Pricing
from webominer.api.shops import Shops
from webominer.errors import UsageError, WebominerError
from webominer.output.rows import Rows
from webominer.warehouse.times import When, duration, moment

if TYPE_CHECKING:
    from webominer.analysis.report.contents import Report

_LEVELS_SHOWN = timedelta(weeks=12)


class Reports(History, Pricing, Shops):
    def report(
        self,
        shop: str | None = None,
        words: str | None = None,
        *,
        since: When = "7d",
        rivals: str | Iterable[str] | None = None,
        currency: str | None = None,
        with_costs: bool = False,
        **filters: Any,
    ) -> Report:
        """From `since` until now: the position of your `shop`, the moves in the market, and how good the data is.

        `shop` defaults to the one that you chose in the browser, or else the only one that has costs.
        `currency` is the one in which shops are compared.
        """
        from webominer.analysis.report import tables
        from webominer.analysis.report.contents import Report

        start, end, shop = moment(since), datetime.now(UTC), self._own_shop(shop)
        if start > end or filters.get("as_of"):
            raise UsageError("a report runs from a time in the past until now")
        rivals = listed(rivals) or None
        chosen: dict[str, Any] = filters | {"shop": rivals and [*rivals, *filter(None, [shop])]}
        names = chosen["shop"] and {row["shop"] for name in chosen["shop"] for row in self.shops(name)}
        shops = [row for row in self.shops() if not names or row["shop"] in names]
        currency = currency or self._common_currency(words, **chosen)
        position = index = Rows([])
        if shop:
            position = self.position(shop, words, rivals=rivals, currency=currency, **filters)
            index = self.price_index(shop, words, rivals=rivals, currency=currency, **filters)
        levels = self.price_levels(words, since=min(start, end - _LEVELS_SHOWN), currency=currency, **chosen)
        changes = self.changes(words, since=start, **chosen)
        trust = tables.trust(shops, self.doubts(), start)
        warnings = [*tables.gaps(trust, start), *changes.warnings, *position.warnings, *(levels and levels.warnings)]
        report = Report(
            shop,
            start,
            end,
            # The reader of a report has no command line, so the hints that name a command are left out.
            list(dict.fromkeys(re.sub(r" \(`[^`]+`\)", "", warning) for warning in warnings)),
            position=position,
            price_index=index,
            moves=tables.moves(changes),
            stock_outs=tables.stock_outs(changes),
            new_products=tables.new_products(changes, shops),
            false_sales=self.sales(words, verdict=["false", "overstated"], **chosen),
            levels=levels,
            shops=trust,
        )
        return report if with_costs else report._without_costs()

    def send_report(
        self,
        addresses: str | Iterable[str],
        shop: str | None = None,
        *,
        every: str | timedelta | None = None,
        format: str = "html",
        **options: Any,
    ) -> list[str]:
        """Send the `report` to each address that got none within `every`, which is then its period too.

        Returns the services that took it. If one fails, the others still get it, and then the failure is raised.
        """
        from webominer.analysis.alerts.channels import service_of
        from webominer.analysis.report.sending import is_due, mark_sent

        services, shop = {address: service_of(address) for address in listed(addresses)}, self._own_shop(shop)
        interval = duration(every) if every else timedelta()
        with self._read() as connection:
            due = [address for address in services if is_due(connection, shop, address, interval)]
        if not due:
            return []
        if every:
            options.setdefault("since", datetime.now(UTC) - interval)
        report = self.report(shop, **options)
        failures = []
        for address in due:
            try:
                report.send(address, format)
            except WebominerError as error:
                failures.append(str(error))
            else:
                with self._write() as connection:
                    mark_sent(connection, shop, address)
        if failures:
            raise WebominerError("\n".join(failures))
        return [services[address] for address in due]
