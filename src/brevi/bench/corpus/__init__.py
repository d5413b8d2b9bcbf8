"""Builds a private benchmark corpus from the user's own agent sessions."""
