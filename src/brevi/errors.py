"""The errors that bad input causes, as opposed to bugs in Brevi. Each has a one-line message."""


class BreviError(Exception):
    """Bad usage or bad input. The message names the file and the cause."""


class NotFoundError(BreviError):
    """The question was well formed, but the project holds nothing that it could be about."""
