"""The fields of a product besides its title and price, for cards and product pages alike."""
