"""The Object Exchange Model."""
