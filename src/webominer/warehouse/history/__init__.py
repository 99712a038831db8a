"""From observations to periods and changes, and the queries that read them."""
