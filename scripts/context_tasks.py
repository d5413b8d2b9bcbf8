"""Make tasks for `scripts/fit_context.py` from the history of git repositories.

    python scripts/context_tasks.py FOLDER LANGUAGE:REPOSITORY... > TASKS.jsonl

Each repository gets one checkout in FOLDER, from before the commits that become its tasks. So it is
indexed once, and holds none of the changes. A task is a line of JSON:

    repo, language  for the report
    root            the checkout
    kind            `long`, a commit's whole message; `subject`, the first line of a short one;
                    or `issue`, in rows that come from a data set of issues and their fixes
    text            the task
    files           the one to three source files that the fix changed
    lines           for each file, the changed lines, as they are numbered in the checkout
    functions       optional, each as `path:Qualified.name`; by default, those that hold the lines
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brevi.graph.conventions.testing import is_test_code
from brevi.graph.languages import holds_code

COMMITS = 1200
MOST_OF_A_KIND = {"long": 55, "subject": 14}
LEAST_PROSE = 100
TRAILER = re.compile(r"(?mi)^(?:[\w-]+-by|[\w-]+-(?:Rev)?Id|PR-URL|Refs?)\b.*\n?|^-{5,}\n?")
NO_PROSE = re.compile(r"(?m)^\* .*|https?://\S+")
CHORE = re.compile(r"(?i)typo|bump|release|^docs?\b|lint|^chore|revert|^style|comment")


class Commit(NamedTuple):
    id: str
    message: str
    sources: list[str]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def is_long(self) -> bool:
        return len(NO_PROSE.sub("", self.message.partition("\n")[2]).strip()) >= LEAST_PROSE


def git(root: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True)
    return done.stdout.decode(errors="replace")


def commits(repository: Path, revisions: str) -> Iterator[Commit]:
    """Yield the commits that modified one to three source files, the newest first."""
    options = "--no-merges", "--no-renames", f"-{COMMITS}", "--name-status"
    fields = git(repository, "log", *options, "--format=%x00%H%x00%B%x00", revisions).split("\0")
    for id_, message, listed in zip(fields[1::3], fields[2::3], fields[3::3], strict=True):
        changes = [line.split("\t") for line in listed.splitlines() if line]
        states = {path: state for state, path in changes if holds_code(path)}
        sources = [path for path in states if not is_test_code(path)]
        commit = Commit(id_, TRAILER.sub("", message).strip(), sources)
        is_edit = 0 < len(sources) <= 3 and all(states[path] == "M" for path in sources)
        if is_edit and not CHORE.search(commit.subject):
            yield commit


def changed_lines(source: Path, diff: str) -> list[int]:
    """Find a diff's old lines in another version of the file, by the nearest unique line."""
    lines = [line.strip() for line in source.read_bytes().decode(errors="replace").split("\n")]
    counts = Counter(lines)
    unique = {line: at for at, line in enumerate(lines) if counts[line] == 1 and len(line) > 5}
    found = set()
    for hunk in re.split(r"(?m)^@@.*\n", diff)[1:]:
        old: list[str] = []
        changed = set()
        for line in hunk.split("\n"):
            if line.startswith((" ", "-")):
                old.append(line[1:].strip())
            if line.startswith(("-", "+")) and old:
                changed.add(len(old) - 1)
        for at in changed:
            anchors = [(abs(n - at), unique[t] + at - n) for n, t in enumerate(old) if t in unique]
            if anchors and lines[(moved := min(anchors)[1]) : moved + 1] == [old[at]]:
                found.add(moved + 1)
    return sorted(found)


def tasks(repository: Path, root: Path) -> Iterator[dict[str, object]]:
    if not root.exists():
        long = [commit for commit in commits(repository, "HEAD") if commit.is_long]
        start = long[: MOST_OF_A_KIND["long"]][-1]
        git(root.parent, "clone", "--shared", "--no-checkout", str(repository), root.name)
        git(root, "checkout", "--detach", f"{start.id}^")
    later = commits(repository, git(root, "rev-parse", "HEAD").strip() + "..HEAD")
    room = dict(MOST_OF_A_KIND)
    for commit in reversed(list(later)):
        kind, text = ("long", commit.message) if commit.is_long else ("subject", commit.subject)
        is_wanted = room[kind] and len(text.split()) >= 4
        if is_wanted and all((root / path).is_file() for path in commit.sources):
            room[kind] -= 1
            show = "show", "--format=", "-U5", commit.id, "--"
            lines = {p: changed_lines(root / p, git(root, *show, p)) for p in commit.sources}
            yield {"kind": kind, "text": text, "files": commit.sources, "lines": lines}


def main() -> None:
    parser = argparse.ArgumentParser(description="Make tasks for fitting `brevi context`.")
    parser.add_argument("folder", type=Path, help="where the checkouts go")
    parser.add_argument("repositories", nargs="+", metavar="LANGUAGE:REPOSITORY")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for argument in arguments.repositories:
        language, _, location = argument.partition(":")
        root = (arguments.folder / Path(location).name).resolve()
        for task in tasks(Path(location).resolve(), root):
            row = {"repo": root.name, "language": language, "root": str(root), **task}
            sys.stdout.write(json.dumps(row) + "\n")


if __name__ == "__main__":
    main()
