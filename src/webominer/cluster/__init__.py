"""Loading and crawling on Dask distributed."""
