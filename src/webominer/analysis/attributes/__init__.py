"""Typed attributes, read from titles and specification tables by definitions that are data."""

from webominer.analysis.attributes.definitions import Attribute, Definitions, Value, read_definitions
from webominer.analysis.attributes.reading import Attributes, conflicts, read_attributes

__all__ = ["Attribute", "Attributes", "Definitions", "Value", "conflicts", "read_attributes", "read_definitions"]
