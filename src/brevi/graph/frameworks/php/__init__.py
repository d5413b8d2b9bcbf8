"""The frameworks of PHP."""
