"""Embedded data as evidence for a page's cards. Where it disagrees with what the shopper sees, the page wins."""
