"""The SQL views. They hold no data, so they are dropped before an upgrade and created again after it.

A changed view therefore reaches existing warehouses with the next migration, which may be empty.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from webominer.warehouse.views.definitions import queries
from webominer.warehouse.views.user_objects import dependent_views, grants


@contextmanager
def set_aside(connection: Connection) -> Iterator[None]:
    """Drop the views, so that tables can be altered. The user's own views and grants come back with them."""
    ours = {name: [f"CREATE VIEW {name} AS {query}"] for name, query in queries(connection.dialect).items()}
    views = ours | dependent_views(connection, list(ours))
    restoring = [*(statement for statements in views.values() for statement in statements), *grants(connection, views)]
    for name in reversed(views):
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}", execution_options={"no_parameters": True})
    yield
    for statement in restoring:
        connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
