"""Which observations belong to the same offer."""
