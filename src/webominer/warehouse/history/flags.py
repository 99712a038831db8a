"""Telling the user of prices that were flagged and not reported as changes."""

from collections.abc import Collection

from sqlalchemy import Connection, func, select

from webominer.warehouse import rows
from webominer.warehouse.schema.core import anomaly, company

FLAGS = {"hundredfold": "jumped about a hundredfold", "currency": "switched currency"}


def flag_warnings(connection: Connection, company_ids: Collection[int]) -> list[str]:
    """For each shop and flag, the latest day on which it was raised."""
    day = func.date(anomaly.c.at)
    query = select(company.c.name, anomaly.c.flag, day, func.count()).join(
        company, company.c.id == anomaly.c.company_id
    )
    query = query.group_by(company.c.name, anomaly.c.flag, day).order_by(day)
    latest = {(name, flag): rest for name, flag, *rest in rows.where_in(connection, query, company.c.id, company_ids)}
    return [
        f"{name}: on {date}, {count:,} of its prices {FLAGS[flag]}; flagged, and not reported as price changes"
        for (name, flag), (date, count) in sorted(latest.items())
    ]
