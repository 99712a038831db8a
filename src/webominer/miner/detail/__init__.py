"""Product pages: whether a page is one, and its own product."""
