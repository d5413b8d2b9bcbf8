"""Benchmarks generated ignore files against expected patterns, real repositories and a peer."""
