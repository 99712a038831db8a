"""Blocks: the parts of a page that may each hold one product."""
