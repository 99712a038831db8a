"""Candidates for the roles of a block, with named features. Cards and product pages share them."""
