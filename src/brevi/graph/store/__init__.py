"""The index on disk: one SQLite file, which one command at a time opens."""
