"""The tables of attributes, categories, places, rates and full text."""
