"""The tables of OEM objects."""
