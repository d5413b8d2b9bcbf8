"""The frameworks of Swift."""
