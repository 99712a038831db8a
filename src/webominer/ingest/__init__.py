"""The one way from a snapshot to the warehouse, for `load`, `crawl`, the mirror and the cluster."""
