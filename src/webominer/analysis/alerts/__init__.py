"""Saved searches with a condition: finding their events, and delivering each once."""
