import pytest

from tests.support.web import serving
from tests.web.market import fill
from webominer import Warehouse


@pytest.fixture
def client(sqlite_warehouse):
    """A server on a small market that the test may change."""
    fill(sqlite_warehouse)
    with serving(sqlite_warehouse) as opened:
        yield opened


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    """A server on the same market, for tests that change nothing."""
    with Warehouse(tmp_path_factory.mktemp("web") / "market.db") as warehouse:
        fill(warehouse)
        with serving(warehouse) as opened:
            yield opened
