"""The project's files on disk: which there are, which to skip, their text, and what changed."""
