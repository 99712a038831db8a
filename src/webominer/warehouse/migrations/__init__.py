"""The Alembic chain. A released migration is never edited; a change adds one and extends `REVISIONS`."""

from pathlib import Path
from threading import Lock

from sqlalchemy import Connection

VERSION_TABLE = "webominer_version"

REVISIONS = tuple(f"{number:04}" for number in range(1, 14))
"""Listed here so that opening an up-to-date warehouse need not import Alembic."""

_LAST_WITH_VIEWS = "0007"
"""Later migrations run with no view in place, and create none: `views` declares them."""

_ALEMBIC_GLOBALS = Lock()


def upgrade(connection: Connection) -> None:
    """Run the missing migrations inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config
    from alembic.migration import MigrationContext

    from webominer.warehouse import views

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _ALEMBIC_GLOBALS:
        stored = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE}).get_current_revision()
        if stored is None or stored < _LAST_WITH_VIEWS:
            command.upgrade(config, _LAST_WITH_VIEWS)
        with views.set_aside(connection):
            command.upgrade(config, "head")
