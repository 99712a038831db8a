"""Frequent itemsets, rules, sequences and k-schemas. Knows no shops."""
