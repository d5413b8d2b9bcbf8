"""Queries on an index that is already up to date."""
