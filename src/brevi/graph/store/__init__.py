"""The index on disk: one SQLite file, which one process at a time opens."""
