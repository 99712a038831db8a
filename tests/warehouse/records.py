from webominer.ingest.extraction import Extractor
from webominer.ingest.loader import Loader


def store(warehouse, records, again=False):
    """The second half of `load`, for pages whose products a test has chosen."""
    return Loader(warehouse._database, Extractor(), again=again).store(records)
