"""Pattern tables compiled into weighted NFAs. Knows no HTML."""
