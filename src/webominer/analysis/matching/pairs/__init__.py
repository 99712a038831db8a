"""Scoring pairs of offers. Nothing here knows the warehouse."""
