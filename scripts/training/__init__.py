"""Fitting and judging the weights of the extractor."""
