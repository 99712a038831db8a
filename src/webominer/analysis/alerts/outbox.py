"""Send waiting messages. One leaves the outbox only when its service has accepted it."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, or_, select, update

from webominer.analysis.alerts import channels
from webominer.warehouse.database import Database
from webominer.warehouse.schema.alerts import unsent_message as message
from webominer.warehouse.schema.alerts import watch_address

CLAIM = timedelta(minutes=10)
"""How long other processes leave a message to the one that is sending it."""
FIRST_PAUSE, LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=6)


def deliver(database: Database, *, due_only: bool = False) -> tuple[int, list[str]]:
    """Return how many messages were sent, and a sentence for each address that failed."""
    # Those that failed least go first, so that one which a service always refuses holds up no other.
    waiting = select(message, *watch_address.c["address", "service"]).join(watch_address)
    waiting = waiting.order_by(message.c.attempts, message.c.id)
    with database.read() as connection:
        rows = connection.execute(waiting.where(message.c.due_at <= _now()) if due_only else waiting).all()
    sent, failures = 0, {}
    for row in rows:
        if row.address in failures or not _claim(database, row.id):
            continue
        error = channels.send(row.address, row.title, row.body)
        with database.write() as connection:
            if error is None:
                connection.execute(delete(message).where(message.c.id == row.id))
                sent += 1
            else:
                due_at = _now() + min(FIRST_PAUSE * 2 ** min(row.attempts, 20), LONGEST_PAUSE)
                failed = update(message).where(message.c.id == row.id)
                connection.execute(failed.values(attempts=row.attempts + 1, claimed_until=None, error=error))
                connection.execute(update(message).where(message.c.address_id == row.address_id).values(due_at=due_at))
                failures[row.address] = f"could not send to {row.service}, and will try again: {error}"
    return sent, list(failures.values())


def _claim(database: Database, message_id: int) -> bool:
    is_free = or_(message.c.claimed_until.is_(None), message.c.claimed_until < _now())
    with database.write() as connection:
        claim = update(message).where(message.c.id == message_id, is_free).values(claimed_until=_now() + CLAIM)
        return bool(connection.execute(claim).rowcount)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
