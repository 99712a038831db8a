"""The tables of links between offers."""
