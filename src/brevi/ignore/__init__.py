"""Generates and checks a .gitignore that hides no source and exposes no secret."""
