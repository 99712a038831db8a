"""The star schema, and loading snapshots into it."""
