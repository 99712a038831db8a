"""Invented shops, put through the real pipeline."""
