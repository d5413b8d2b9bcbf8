"""The command line. A command converts its arguments, calls the library once, and prints."""

from brevi.cli.app import main

__all__ = ["main"]
