"""All use of the network."""
