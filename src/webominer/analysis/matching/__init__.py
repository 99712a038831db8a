"""One product across shops: candidates, a fitted score, vetoes, and groups. docs/matching.md explains it."""
