"""Measures `review` on a repository's history. It works in a temporary clone.

    python scripts/measure_review.py REPOSITORY --results benchmarks/results

An *accepted* commit is reviewed as it is, so nothing should be broken. An *undone* commit changed
a function's name or parameters, and one hunk that changed a call of it is taken back. The review
should name that call. Both are chosen from the diffs alone, newest first.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from brevi.bench.report.changes import Reviewed, reviewed
from brevi.bench.report.recorder import Recording
from brevi.bench.tokens import count_tokens
from brevi.graph.api import REVIEW_BUDGET, Graph, LongLivedGraph
from brevi.graph.tasks.affected import Selection
from brevi.graph.tasks.review import Review, render

SOURCES = ("*.py", "*.ts", "*.tsx", "*.go", "*.java")
HEADING = re.compile(
    r"\s*(?:(?:export |async )*(?:def|function) |func (?:\(.*?\) )?|(?:export )?const (?=\w+ = \()"
    r"|(?:public|private|protected|static) [\w<>\[\]?,. ]*?)(\w+)(?: = )?\((.*)\).*[:{]$"
)
ABSTRACT = re.compile(r"\s*(?!return |throw |new |await |else )(?:[\w<>\[\]]+ )+\w+\(.*\);$")
LARGE = 10
"""A commit with this many files has its tokens counted."""
HUNK = re.compile(r"^@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@.*\n((?:[-+].*\n)*)", re.MULTILINE)


class Hunk(NamedTuple):
    path: str
    start: int
    removed: list[str]
    added: list[str]


def git(root: Path, *arguments: str) -> str:
    command = ["git", "-C", str(root), *arguments]
    return subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")


def hunks(root: Path, commit: str) -> Iterator[Hunk]:
    diff = git(root, "show", "-U0", "--format=", "--diff-filter=M", commit, "--", *SOURCES)
    for part in diff.split("\n+++ b/")[1:]:
        for start, size, body in HUNK.findall(part):
            old, new = ([row[1:] for row in body.split("\n") if row[:1] == sign] for sign in "-+")
            yield Hunk(part.partition("\n")[0], int(start) + (size == "0"), old, new)


def arity(listed: str) -> int:
    while (flat := re.sub(r"\([^()]*\)|\[[^][]*\]|<[^<>]*>|\{[^{}]*\}", "", listed)) != listed:
        listed = flat
    return len([each for each in listed.split(",") if each.strip()])


def caller_to_undo(root: Path, commit: str) -> tuple[Hunk, int] | None:
    """Return a hunk that changed a call of a function whose name or arity changed, and its line."""
    found = list(hunks(root, commit))
    old, new = (
        {m[1]: arity(m[2]) for rows in side for row in rows if (m := HEADING.match(row))}
        for side in ([each.removed for each in found], [each.added for each in found])
    )
    for name, count in old.items():
        is_gone = name not in new and not git(root, "grep", "-lw", name, commit, "--", *SOURCES)
        if not (is_gone or new.get(name, count) != count) or name.startswith("__"):
            continue
        call = re.compile(rf"\b{name}\((.*)\)")
        for path, start, removed, added in found:
            if any(HEADING.match(row) or ABSTRACT.match(row) for row in (*removed, *added)):
                continue
            now = {arity(m[1]) for row in added if (m := call.search(row))}
            for offset, row in enumerate(removed):
                m = call.search(re.split(r"//|#|^\s*\*", row)[0])
                if m and added and (is_gone or (now and arity(m[1]) not in now)):
                    return Hunk(path, start, removed, added), start + offset
    return None


def review_undone(root: Path, graph: Graph, hunk: Hunk, line: int) -> str:
    """Take a hunk back, and return the first list of the review that has its call."""
    rows = (root / hunk.path).read_text().split("\n")
    rows[hunk.start - 1 : hunk.start - 1 + len(hunk.added)] = hunk.removed
    (root / hunk.path).write_text("\n".join(rows))
    review = review_quickly(graph)
    lists = {
        "broken": [each[:2] for each in review.broken],
        "doubtful": [each[:2] for each in review.doubtful],
        "other_use": [use[:2] for each in review.changed for use in each.uses],
    }
    return next((name for name, found in lists.items() if (hunk.path, line) in found), "missed")


def review_quickly(graph: Graph) -> Review:
    """Selecting the tests is slow, and has no part in what is broken."""
    nothing = Selection((), (), (), 0)
    with mock.patch("brevi.graph.tasks.review.report.select", return_value=nothing):
        return graph.review(since="HEAD~1")


def measure(root: Path, graph: Graph, accepted: int, undone: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for commit in git(root, "rev-list", "--no-merges", "HEAD", "--", *SOURCES).split()[:-1]:
        if counts["accepted"] >= accepted and counts["undone"] >= undone:
            break
        if counts["accepted"] < accepted:
            git(root, "checkout", "-qf", commit)
            review = review_quickly(graph)
            counts.update(accepted=1, falsely_broken=bool(review.broken))
            if review.broken:
                sys.stderr.write(f"false: {commit[:8]} {review.broken[0]}\n")
            if len(review.files) >= LARGE:
                text = "\n".join(render.lines(graph.review(since="HEAD~1"), REVIEW_BUDGET))
                counts["most_tokens"] = max(count_tokens(text), counts["most_tokens"])
        if counts["undone"] < undone and (caller := caller_to_undo(root, commit)):
            git(root, "checkout", "-qf", commit)
            verdict = review_undone(root, graph, *caller)
            counts.update(["undone", verdict])
            if verdict != "broken":
                sys.stderr.write(f"{verdict}: {commit[:8]} {caller[0].path}:{caller[1]}\n")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--accepted", type=int, default=50)
    parser.add_argument("--undone", type=int, default=25)
    parser.add_argument("--results", type=Path, help="the folder in which to store the figures")
    options = parser.parse_args()
    source = options.repository.resolve()
    recording = options.results and Recording(options.results, "python scripts/measure_review.py")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        git(root, "clone", "-q", "--shared", str(source), ".")
        with closing(LongLivedGraph(root, jobs=1)) as graph:
            counts = measure(root, graph, options.accepted, options.undone)
    label = f"{source.name} at {git(source, 'rev-parse', 'HEAD')[:8]}"
    rows = [Reviewed(label, *(counts[name] for name in Reviewed.__struct_fields__[1:]))]
    sys.stdout.write("\n".join(reviewed(rows)))
    if recording:
        recording.save(f"review-{source.name}", [source.name], rows)


if __name__ == "__main__":
    main()
