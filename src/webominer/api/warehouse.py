"""The warehouse as programs see it."""

from webominer.api.alerts import Alerts
from webominer.api.exports import Exports
from webominer.api.history import History
from webominer.api.loading import Loading
from webominer.api.matching import Matching
from webominer.api.mining import Mining
from webominer.api.schemas import Schemas
from webominer.api.trends import Trends


class Warehouse(Loading, History, Exports, Matching, Alerts, Mining, Schemas, Trends):
    """Offers and their history, in a SQLite file or a PostgreSQL database. See docs/python-api.md."""
