"""Send waiting messages. One leaves the outbox only when its service has accepted it."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import delete, or_, select, update

from webominer.analysis.alerts import addresses, channels, messages
from webominer.analysis.alerts.listing import event_rows
from webominer.warehouse.database import Database
from webominer.warehouse.schema.alerts import alert, watch, watch_address
from webominer.warehouse.schema.alerts import unsent_message as message
from webominer.warehouse.secrets import MissingSecretError, SecretStore

CLAIM = timedelta(minutes=10)
"""How long other processes leave a message to the one that is sending it."""
FIRST_PAUSE, LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=6)


def deliver(database: Database, *, due_only: bool = False) -> tuple[int, list[str]]:
    """Return how many messages were sent, and a sentence for each address that failed."""
    # Those that failed least go first, so that one which a service always refuses holds up no other.
    waiting = select(message, *watch_address.c["watch_id", "address", "service"]).join_from(message, watch_address)
    waiting = waiting.join(watch).where(~watch.c.paused).order_by(message.c.attempts, message.c.id)
    with database.read() as connection:
        rows = connection.execute(waiting.where(message.c.due_at <= _now()) if due_only else waiting).all()
    sent, failures = 0, {}
    for row in rows:
        if row.address in failures or not _claim(database, row.id):
            continue
        text = _text(database, row)
        error = send(database, row.address, text) if text else None
        with database.write() as connection:
            if error is None:
                connection.execute(delete(message).where(message.c.id == row.id))
                sent += text is not None
            else:
                due_at = _now() + min(FIRST_PAUSE * 2 ** min(row.attempts, 20), LONGEST_PAUSE)
                failed = update(message).where(message.c.id == row.id)
                connection.execute(failed.values(attempts=row.attempts + 1, claimed_until=None, error=error))
                connection.execute(update(message).where(message.c.address_id == row.address_id).values(due_at=due_at))
                failures[row.address] = f"could not send to {row.service}, and will try again: {error}"
    return sent, list(failures.values())


def send(database: Database, stored_address: str, text: messages.Message) -> str | None:
    """Returns the cause if it failed."""
    try:
        with database.read() as connection:
            address = addresses.revealed(SecretStore(connection), stored_address)
    except MissingSecretError as error:
        return str(error)
    return channels.send(address, text)


def _text(database: Database, row: Any) -> messages.Message | None:
    """None if all its events have been withdrawn."""
    if row.check_number is None:
        return messages.Message(row.title, row.body)
    with database.read() as connection:
        events = event_rows(connection, alert.c.watch_id == row.watch_id, alert.c.check_number == row.check_number)
    return messages.about(events[::-1]) if events else None


def _claim(database: Database, message_id: int) -> bool:
    is_free = or_(message.c.claimed_until.is_(None), message.c.claimed_until < _now())
    with database.write() as connection:
        claim = update(message).where(message.c.id == message_id, is_free).values(claimed_until=_now() + CLAIM)
        return bool(connection.execute(claim).rowcount)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
