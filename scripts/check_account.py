"""Compares `brevi refs` with `git grep -w`, for random symbols of the given repositories.

    python scripts/check_account.py [--symbols N] REPOSITORY...

It prints each line on which they find a different number of occurrences, and each use whose column
is not at its name, and then exits with 1. It also compares their tokens, for the names that only
one symbol has. It builds an index in each repository.
"""

from __future__ import annotations

import argparse
import random
import re
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

from brevi.bench.tokens import count_tokens
from brevi.graph import render
from brevi.graph.queries.account import Account, account
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.references import References
from brevi.graph.queries.refs import refs
from brevi.graph.workspace import Workspace


def grep(root: Path, name: str, *options: str) -> str:
    command = ["git", "-c", "core.quotePath=false", "grep", "-Inw", *options, "-e", name]
    found = subprocess.run(command, cwd=root, capture_output=True, check=False)
    return found.stdout.decode(errors="replace")


def faults(index: Index, found: Account) -> list[str]:
    name, uses = found.name, found.uses
    word = re.compile(rf"[$@#:]*{name}\b")
    written = [use for use in uses if word.fullmatch(use.name)]
    misplaced = [
        use
        for use in written
        if not word.match(index.lines(use.path)[use.line - 1], use.column - 1)
    ]
    places = {(*use[:2], use.column + use.name.index(name)) for use in written}
    places.update(each[:3] for each in found.declarations)
    rest = [
        each[:3] for each in (*found.unsettled, *found.others, *found.prose) if each.name == name
    ]
    classed = Counter(f"{path}:{line}:{name}" for path, line, _ in (*places, *rest))
    grepped = Counter(grep(index.snapshot.root, name, "--only-matching").splitlines())
    return [
        *(f"missed {place}" for place in grepped - classed),
        *(f"not in grep {place}" for place in classed - grepped),
        *(f"misplaced {use.path}:{use.line}:{use.column}:{name}" for use in misplaced),
    ]


def check(index: Index, count: int) -> bool:
    root = index.snapshot.root
    nodes = index.nodes("parent IS NOT NULL AND kind != 'constructor'")
    nodes = [node for node in nodes if re.fullmatch(r"\w+", node.name, re.ASCII)]
    namesakes = Counter(node.name for node in nodes)
    chosen: list[Node] = random.Random(0).sample(nodes, min(count, len(nodes)))
    classes: Counter[str] = Counter()
    wrong, tokens = [], []
    for node in chosen:
        references = References(index)
        found = account(index, [node], references)
        wrong += faults(index, found)
        classes.update(
            {c: len(getattr(found, c)) for c in ("uses", "unsettled", "others", "prose")}
        )
        if namesakes[node.name] == 1 and found.declarations:
            uses = refs(index, references, found, None, None)
            answer = "\n".join(render.uses(uses, asked=node.name)) + "\n"
            tokens.append((count_tokens(answer), count_tokens(grep(root, node.name))))
    lines = [f"{root.name}: {len(chosen)} symbols, {len(wrong)} faults, {dict(classes)}", *wrong]
    if tokens:
        cheaper = sum(ours < theirs for ours, theirs in tokens)
        median = statistics.median(ours / theirs for ours, theirs in tokens)
        totals = "{:,} tokens against {:,}".format(*map(sum, zip(*tokens, strict=True)))
        lines.append(f"cheaper for {cheaper} of {len(tokens)} names; median {median:.2f}; {totals}")
    sys.stdout.write("\n  ".join(lines) + "\n")
    return bool(chosen) and not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--symbols", type=int, default=100)
    parser.add_argument("repositories", type=Path, nargs="+")
    options = parser.parse_args()
    passed = [
        Workspace(root.resolve(), 1, None, lambda *_: None).ask(
            lambda index, *_: check(index, options.symbols)
        )
        for root in options.repositories
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    raise SystemExit(main())
