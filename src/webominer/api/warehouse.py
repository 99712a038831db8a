"""The warehouse as programs see it."""

from webominer.api.alerts import Alerts
from webominer.api.exports import Exports
from webominer.api.loading import Loading
from webominer.api.mining import Mining
from webominer.api.reports import Reports
from webominer.api.schemas import Schemas


class Warehouse(Loading, Reports, Exports, Alerts, Mining, Schemas):
    """Offers and their history, in a SQLite file or a PostgreSQL database. See docs/python-api.md."""
