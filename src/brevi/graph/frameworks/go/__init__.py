"""The frameworks of Go."""
