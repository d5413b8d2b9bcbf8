"""The call graph's benchmarks."""
