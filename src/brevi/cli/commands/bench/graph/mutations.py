from __future__ import annotations

from typing import Any

import click

from brevi.cli.commands.bench.graph.options import (
    experiment_options,
    keys_option,
    open_bench,
    publish,
)
from brevi.cli.printing import warn


@click.command(short_help="Edit the code, and see whether each tool's edges follow.")
@experiment_options
@keys_option
@click.option("--seed", default=1, show_default=True, help="Chooses the sites.")
@click.option(
    "--sites", type=click.IntRange(1), default=20, show_default=True, help="For each mutation."
)
def mutations(seed: int, sites: int, **options: Any) -> None:
    """In copies of each repository, add a decoy with the name of a call's target (the edge must
    stay), rename the target, and shadow its import with a local (the edge must go). Exits with 1
    if Brevi fails at a site, or if Brevi or the compiler does not run.

    \b
    Example:
      brevi bench graph mutations --arm brevi .
    """
    bench = open_bench(options)
    from brevi.bench.graph.accuracy import OURS
    from brevi.bench.graph.mutations import lines, measure

    results = measure(bench, seed, sites)
    publish(results, lines, options)
    faults = [
        *(
            f"{row.repository}: Brevi fails the {row.mutation} at {row.failed} of its sites"
            for row in results.rows
            if row.arm == OURS and row.failed
        ),
        *(str(gap) for gap in results.gaps if gap.arm in (OURS, "oracle")),
    ]
    for fault in faults:
        warn(fault)
    click.get_current_context().exit(bool(faults))
