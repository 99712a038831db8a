"""A watch's addresses. One may hold a password or a key, so the warehouse has only a reference to it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from webominer.warehouse.database import Database
from webominer.warehouse.schema.alerts import watch_address
from webominer.warehouse.secrets import MissingSecretError, SecretStore


def revealed(secrets: SecretStore, stored: str) -> str:
    return stored if stored.startswith("env:") else secrets.get(stored)


class Addresses:
    """The addresses, within one transaction."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self.secrets = connection, SecretStore(connection)
        self.added: list[str] = []
        self.dropped: list[str] = []

    def of(self, watch_id: int) -> dict[str, Any]:
        """The rows by their address; by their reference if this user cannot read the address."""
        found = {}
        for row in self.connection.execute(select(watch_address).where(watch_address.c.watch_id == watch_id)):
            address = row.address
            with suppress(MissingSecretError):
                address = revealed(self.secrets, row.address)
            found[address] = row
        return found

    def replace(self, watch_id: int, services: Mapping[str, str]) -> None:
        """`services` has the name to show for each address. One that stays keeps its waiting messages."""
        old = self.of(watch_id)
        for row in (row for address, row in old.items() if address not in services):
            self.connection.execute(delete(watch_address).where(watch_address.c.id == row.id))
            self.dropped.append(row.address)
        for address, service in services.items():
            if address not in old:
                self.added.append(stored := address if address.startswith("env:") else self.secrets.put(address))
                self.connection.execute(
                    insert(watch_address).values(watch_id=watch_id, address=stored, service=service)
                )


@contextmanager
def changing(database: Database) -> Iterator[Addresses]:
    """A transaction after which no unused secret is left, whether it commits or not."""
    with database.write() as connection:
        addresses = Addresses(connection)
        try:
            yield addresses
        except BaseException:
            addresses.secrets.delete(*addresses.added)
            raise
    addresses.secrets.delete(*addresses.dropped)
