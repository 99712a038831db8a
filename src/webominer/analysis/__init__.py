"""Answers drawn from the warehouse."""
