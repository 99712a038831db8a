"""Exchange rates: the user's own, else the European Central Bank's reference rates."""
