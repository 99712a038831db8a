"""The commands: thin fronts over the Python API."""
