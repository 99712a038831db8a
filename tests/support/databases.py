"""Real SQLite and PostgreSQL warehouses for tests."""
