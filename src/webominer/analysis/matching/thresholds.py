"""What a score is good for. A score is the chance that two offers are one product."""

WORTH_A_LOOK = 0.2
"""From here a pair is kept, for the queue of doubtful ones."""

HELD_BACK = 0.3
"""The most that a pair scores when one of its offers fits another product as well, or its prices are far apart."""

CATALOGUE_MATCH = 0.35

WAREHOUSE_MATCH = 0.6
"""For a pair, and for the mean score between two groups. One false link here joins two whole products."""

BEST_TEXT_SCORE = 0.98
"""Titles never prove as much as an identifier."""

PART_NUMBER_SCORE = 0.99
GTIN_SCORE = 1.0
