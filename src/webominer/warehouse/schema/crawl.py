"""The tables of crawls and their frontiers."""
