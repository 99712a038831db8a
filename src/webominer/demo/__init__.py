"""Four invented shops with a year of history, and the run that puts them through the whole pipeline."""
