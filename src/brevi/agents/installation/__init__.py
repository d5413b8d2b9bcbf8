"""Adds Brevi to an agent's configuration files, and removes it again."""
