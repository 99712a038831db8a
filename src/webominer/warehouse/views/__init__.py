"""The SQL views. They hold no data, so they are dropped before an upgrade and created again after it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from webominer.warehouse.views.definitions import queries


@contextmanager
def set_aside(connection: Connection) -> Iterator[None]:
    """Drop the views, so that tables can be altered, and create today's views afterwards."""
    ours = queries(connection.dialect)
    for name in reversed(ours):
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")
    yield
    for name, query in ours.items():
        connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")
