"""Storage: the star schema, the identity of offers and their history. It takes plain records."""
