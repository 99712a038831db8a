"""The pages of a pricing analyst."""
