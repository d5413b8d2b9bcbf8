"""Reproducible benchmarks, which run real processes on scratch copies of their inputs."""
