"""Who calls what."""
