"""Prices over time, ready to be drawn."""
