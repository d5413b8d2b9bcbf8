"""Registering Brevi in an agent's own files, and taking it out again."""
