"""Fitting and judging the weights that read list pages."""
