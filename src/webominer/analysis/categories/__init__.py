"""One category hierarchy across shops."""
