import pytest

from tests.crawl.site import Site, small_shop
from webominer.crawl import crawl


@pytest.fixture
def site():
    with Site() as served:
        yield served


@pytest.fixture
def shop():
    with Site(small_shop()) as served:
        yield served


@pytest.fixture
def store(sqlite_warehouse):
    return sqlite_warehouse


@pytest.fixture
def run(store):
    """Crawls one address with no waiting and no audit, and gives its report."""

    def crawl_one(url, **options):
        (report,) = crawl(store, url, **{"delay": 0, "backoff": 0, "workers": 1, "audit": False, **options})
        return report

    return crawl_one
