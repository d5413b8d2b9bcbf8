"""Profile a cold build of a project, and print the functions that take the most time.

    python scripts/profile_build.py PROJECT [--sort KEY] [--top N]

A build normally runs in worker processes, which cProfile cannot see. This runs it in one process.
"""

import argparse
import cProfile
import pstats

import brevi
from brevi.graph.sync.executors import InlineExecutor

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("project")
parser.add_argument("--sort", choices=("tottime", "cumtime", "ncalls"), default="tottime")
parser.add_argument("--top", type=int, default=30, help="how many functions to print")
options = parser.parse_args()

graph = brevi.Graph(options.project, jobs=1, executor=InlineExecutor())
with cProfile.Profile() as profile:
    graph.index(full=True)
pstats.Stats(profile).sort_stats(options.sort).print_stats(options.top)
