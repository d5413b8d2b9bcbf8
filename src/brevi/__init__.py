"""Exact context for coding agents, in few tokens."""
