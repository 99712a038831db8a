"""Loading and crawling on the workers of a Dask scheduler. See docs/cluster.md."""

from importlib.util import find_spec

from webominer.errors import WebominerError

if not (find_spec("distributed") and find_spec("fsspec")):
    raise WebominerError("--cluster and --parquet need Dask: pip install 'webominer[cluster]'")

from webominer.cluster.crawling import crawl
from webominer.cluster.loading import load

__all__ = ["crawl", "load"]
