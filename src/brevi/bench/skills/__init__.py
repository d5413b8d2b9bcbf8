"""Measures what a shorter skill or tool catalog saves and what it hides, on labelled queries."""
