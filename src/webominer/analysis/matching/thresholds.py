"""What a score is good for."""

WORTH_A_LOOK = 0.2
"""From here a pair is kept, for the queue of doubtful ones."""

HELD_BACK = 0.3
"""The most that a pair scores when a small difference speaks against it."""

CATALOGUE_MATCH = 0.35

WEAKLY_DOUBTED = 0.45
"""The most that a pair scores with a weak doubt against it: enough for two catalogues, not for the warehouse."""

WAREHOUSE_MATCH = 0.5
"""Higher than for two catalogues, because one false link joins two whole groups."""

BEYOND_DOUBT = 0.7
