"""Checking the cards of each template against a few product pages."""
