"""The frameworks of Python."""
