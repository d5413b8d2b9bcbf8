"""Benchmarks that anyone can run again: real processes, scratch copies, stated provenance."""
