"""The pages. Each module holds one section's views and actions, thin over `Warehouse`."""
