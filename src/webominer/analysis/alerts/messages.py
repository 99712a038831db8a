"""The message that tells of one check's events."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from webominer.analysis.amounts import money
from webominer.output.rows import Row
from webominer.output.text import printable

LISTED_AS_TEXT, LISTED_AS_FIELDS = 20, 1000

_FIELDS = ("id", "watch_id", "offer_id", "sku", "own_sku", "shop", "title", "currency", "url", "event")
_MENTION = re.compile(r"@(?=[\w&])|<(?=[!@#])")


class Message(NamedTuple):
    title: str
    body: str
    events: Sequence[dict[str, Any]] = ()
    """For webhooks."""


def inert(text: str) -> str:
    """One line of a shop's text that can call nobody in a chat room."""
    return _MENTION.sub("\\g<0>\u200b", printable(text))


def about(events: Sequence[Row]) -> Message:
    parts = []
    for row in events[:LISTED_AS_TEXT]:
        price = money(row["price"], row["currency"]) or "No price"
        lines = [(row["title"] or "Untitled offer")[:200], f"{price} at {row['shop']}: {row['event']}", row["url"]]
        parts.append("\n".join(map(inert, filter(None, lines))))
    if (more := len(events) - LISTED_AS_TEXT) > 0:
        parts.append(f"And {more} more: see `webominer watch --alerts`.")
    parts.append(f"Checked {events[0]['at']:%Y-%m-%d %H:%M} UTC.")
    title = inert(f"{events[0]['watch']}: {len(events)} {'offer' if len(events) == 1 else 'offers'}")
    return Message(title, "\n\n".join(parts), list(map(_fields, events[:LISTED_AS_FIELDS])))


def _fields(row: Row) -> dict[str, Any]:
    amounts = {name: money(row[name], None) or None for name in ("price", "previous_price")}
    return {name: row[name] for name in _FIELDS} | amounts | {"at": row["at"].isoformat()}
