"""Alembic's entry point, reached through `migrations.upgrade`."""

from alembic import context

from webominer.warehouse.migrations import VERSION_TABLE
from webominer.warehouse.schema.columns import metadata

context.configure(
    context.config.attributes["connection"],
    target_metadata=metadata,  # for its naming convention
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
