"""Sending a report, at most as often as the user asks."""

import hashlib
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection

from webominer.analysis import settings
from webominer.analysis.alerts import channels
from webominer.analysis.alerts.messages import Message, inert
from webominer.analysis.report.contents import Report
from webominer.errors import WebominerError

_EARLY = 0.02
"""A scheduled run may end a little earlier than the one before. This share of the interval allows for that."""


def send(report: Report, address: str, format: str) -> None:
    service = channels.service_of(address)
    title, _, *lines = map(inert, report.text().splitlines())
    with tempfile.TemporaryDirectory() as folder:
        attachment = None if format == "text" else Path(folder, f"price-report-{report.until:%Y-%m-%d}.{format}")
        if attachment:
            report.save(attachment)
        if cause := channels.send(address, Message(title, "\n".join(lines)), attachment):
            raise WebominerError(f"the report was not sent to {service}: {cause}")


def is_due(connection: Connection, shop: str | None, address: str, every: timedelta) -> bool:
    last = settings.get(connection, _key(shop, address))
    return not last or datetime.now(UTC) - datetime.fromisoformat(last) >= every * (1 - _EARLY)


def mark_sent(connection: Connection, shop: str | None, address: str) -> None:
    settings.put(connection, _key(shop, address), datetime.now(UTC).isoformat())


def _key(shop: str | None, address: str) -> str:
    # So short a digest tells addresses apart, and cannot confirm a guess of a password in one.
    return f"report.{hashlib.sha256(address.encode()).hexdigest()[:6]}.{shop or ''}"
