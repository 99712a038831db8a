"""Pricing answers: a shop's position, suggested prices, advertised reductions and price levels."""
