"""Generates the benchmarks' pages from stored results."""
