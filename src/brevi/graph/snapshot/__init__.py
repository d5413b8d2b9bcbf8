"""The project's files as they are on disk: which there are, which to skip, and their text."""
