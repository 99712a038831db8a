"""Saved searches with a condition: their events, which come from the warehouse's changes, and sending each once."""
