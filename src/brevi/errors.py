"""The failures that are the input's, not Brevi's. Each has a one-line message."""


class BreviError(Exception):
    """Bad usage or bad input. The message names the file and the cause."""


class NotFoundError(BreviError):
    """The question was well formed, but the project holds nothing that it could be about."""
