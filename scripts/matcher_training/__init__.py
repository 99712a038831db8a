"""Training the matching model: see scripts/train_matcher.py."""
