"""From a page's bytes to its content objects and embedded data."""
