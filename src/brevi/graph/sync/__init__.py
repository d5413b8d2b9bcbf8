"""Bringing the index up to date with a snapshot. A cold build is a sync from nothing."""
