"""The call graph's benchmarks. docs/measuring.md explains how to run them.

An *arm* is one of the tools that are compared, and a *peer* is any arm but Brevi. An *oracle* asks
a compiler for the target of each call *site*; its answers for one repository are a *key*. A *pin*
fixes a repository's commit. A *gap* is a figure that could not be measured.

`bench.Bench` holds one run's repositories and arms. Each experiment, such as `accuracy` or `cost`,
has a `measure` function that returns `Results`, and a `lines` function that renders their rows.
"""
