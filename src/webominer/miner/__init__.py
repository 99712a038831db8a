"""From content objects to tuples."""
