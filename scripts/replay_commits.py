"""Replay a repository's history, and check at each commit that a sync equals a cold build.

    python scripts/replay_commits.py REPOSITORY [N] [--jobs N]

The repository is only cloned, twice: one long-lived workspace follows the first copy from commit
to commit, and the other copy is built from nothing at each. Exits with 1 if any row differs.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

import brevi
from brevi.graph.api import LongLivedGraph
from brevi.graph.store.contents import contents


class Step(NamedTuple):
    commit: str
    status: brevi.Status
    differences: list[str]


def replay(repository: Path, count: int, jobs: int | None, scratch: Path) -> Iterator[Step]:
    synced, cold = scratch / "synced", scratch / "cold"
    for clone in (synced, cold):
        git(scratch, "clone", "--quiet", "--shared", "--no-checkout", str(repository), str(clone))
    history = git(synced, "rev-list", "--first-parent", f"--max-count={count + 1}", "HEAD")
    first, *commits = reversed(history.split())
    if absent := absent_files(synced, [first, *commits]):
        sys.stdout.write(f"left out, as the repository lacks them: {', '.join(absent)}\n")
        for clone in (synced, cold):
            git(clone, "sparse-checkout", "set", "--no-cone", "/*", *(f"!/{p}" for p in absent))

    def check_out(commit: str) -> None:
        for clone in (synced, cold):
            git(clone, "checkout", "--quiet", "--force", "--detach", commit)

    check_out(first)
    with closing(LongLivedGraph(synced, jobs=jobs)) as graph:
        graph.index()
        for commit in commits:
            check_out(commit)
            status = graph.index()
            graph.prepare()
            expected = brevi.Graph(cold, jobs=jobs).index(full=True)
            yield Step(commit, status, list(compare(status, expected)))


def absent_files(clone: Path, commits: list[str]) -> list[str]:
    """A mirror may have dropped its largest files, and git would refuse to check those out."""
    objects = git(clone, "rev-list", "--objects", "--no-walk", "--missing=print", *commits)
    missing = {line[1:] for line in objects.splitlines() if line.startswith("?")}
    trees = (git(clone, "ls-tree", "-r", "-z", commit) for commit in commits if missing)
    entries = (entry.partition("\t") for tree in trees for entry in tree.split("\0")[:-1])
    return sorted({path for fields, _, path in entries if fields.split()[2] in missing})


def compare(synced: brevi.Status, cold: brevi.Status) -> Iterator[str]:
    """Name each table that differs, with the files whose rows do."""
    found, expected = contents(Path(synced.database)), contents(Path(cold.database))
    for table, rows in expected.items():
        if found[table] != rows:
            files = {str(row[0]) for row in set(found[table]) ^ set(rows)}
            yield f"{table}: {', '.join(sorted(files))}"


def summary(steps: list[Step]) -> str:
    mismatches = sum(bool(step.differences) for step in steps)
    lines = [f"{len(steps)} commits, {mismatches} mismatches"]
    # Commits to the docs would pull the medians to nothing.
    if busy := [step.status for step in steps if any(step.status.synced.values())]:
        files = sum(busy[-1].files.values())
        lines.append(f"{len(busy)} commits changed what is indexed ({files} files at the last)")
        for deed in ("parsed", "resolved"):
            counts = [status.synced[deed] for status in busy]
            lines.append(f"files {deed} in those: median {median(counts):g}, most {max(counts)}")
    return "\n".join(lines)


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True)


def main() -> int:
    parser = argparse.ArgumentParser(description="Check a sync against a cold build, by commit.")
    parser.add_argument("repository", type=Path)
    parser.add_argument("commits", type=int, nargs="?", default=100, help="default: 100")
    parser.add_argument("--jobs", type=int, help="the most worker processes")
    options = parser.parse_args()

    steps = []
    with tempfile.TemporaryDirectory() as scratch:
        repository = options.repository.resolve()
        for step in replay(repository, options.commits, options.jobs, Path(scratch)):
            steps.append(step)
            for difference in step.differences:
                sys.stdout.write(f"{step.commit[:12]} {difference}\n")
    sys.stdout.write(summary(steps) + "\n")
    return int(any(step.differences for step in steps))


if __name__ == "__main__":
    sys.exit(main())
