import subprocess
import sys
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from webominer.warehouse import migrations
from webominer.warehouse.schema import whole_schema


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_chain_builds_the_tables_that_the_code_declares(warehouse):
    def is_declared(name, kind, _parents):
        return not (kind == "table" and name.startswith("offer_words"))

    options = {"version_table": migrations.VERSION_TABLE, "include_name": is_declared, "compare_type": _types_differ}
    with warehouse._read() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), whole_schema()) == []


def _types_differ(context, _stored_column, _declared_column, stored, declared):
    names = {kind.compile(context.dialect).replace(" WITHOUT TIME ZONE", "") for kind in (stored, declared)}
    return False if len(names) == 1 else None


def test_the_list_of_revisions_is_the_chain():
    chain = [script.revision for script in ScriptDirectory(Path(migrations.__file__).parent).walk_revisions()]
    assert tuple(reversed(chain)) == migrations.REVISIONS


def test_opening_an_up_to_date_warehouse_does_not_import_alembic(sqlite_db):
    program = "import sys, webominer; webominer.Warehouse(sys.argv[1]); print('alembic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program, sqlite_db], text=True) == "False\n"
