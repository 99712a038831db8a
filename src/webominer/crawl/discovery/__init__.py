"""Finding the lists of a shop: its links, sitemaps and feeds, and the order in which to fetch them."""
