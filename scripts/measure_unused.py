"""Measures `unused`, beside vulture in a Python project and knip in any other.

    python scripts/measure_unused.py planted REPOSITORY...
    python scripts/measure_unused.py history REPOSITORY...
    python scripts/measure_unused.py traced REPOSITORY... --traces FOLDER
    python scripts/measure_unused.py delete REPOSITORY --check COMMAND [--tidy COMMAND]

`planted` adds dead code to files chosen at random. `history` goes back to each commit before one
that deleted an undecorated top-level function or export whose name the project wrote nowhere
else. Both count what is found. `traced` counts the reports of functions that ran, and of files in
which one ran. `delete` runs a check, deletes all that `unused` names, and runs the check again.

It edits REPOSITORY and then restores it, so that must have no changes. `vulture` and `knip` must be
on PATH. knip runs the project's settings files.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from brevi import Graph
from brevi.bench.report import changes
from brevi.bench.report.recorder import Recording, given

NOT_PRODUCTION = re.compile(r"test|spec|cypress|migrations|docs|\.d\.ts|config|setup|(^|/)\.")
DECLARATION = re.compile(
    r"^-(?:(?:async )?def |export (?:async )?(?:function|const|class|interface|type) )(\w+)",
    re.MULTILINE,
)
PLANTS = {
    ".py": {
        "method": "    def {0}(self):\n        return 17\n",
        "function": "def {0}(value):\n    return value\n",
        "private function": "def _{0}(value):\n    return value\n",
        "constant": "{0} = 17\n",
        "class": "class {0}:\n    size = 17\n",
        "chain": "def {0}():\n    return 17\n\n\ndef {0}_user():\n    return {0}()\n",
        "file": "def {0}():\n    return 17\n",
    },
    ".ts": {
        "method": "  {0}() {{\n    return 17\n  }}\n",
        "function": "export function {0}(value: number) {{\n  return value\n}}\n",
        "private function": "function _{0}(value: number) {{\n  return value\n}}\n",
        "constant": "export const {0} = 17\n",
        "class": "export class {0} {{\n  size = 17\n}}\n",
        "chain": "export function {0}() {{}}\n\nexport function {0}_user() {{\n  {0}()\n}}\n",
        "file": "export function {0}() {{\n  return 17\n}}\n",
    },
}
CLASS_HEAD = re.compile(r"(?m)^(export )?class \w+.*[:{]\n")


class Report(NamedTuple):
    """A file's report has no name."""

    file: str
    line: int
    name: str


class Peer(NamedTuple):
    name: str
    reports: Callable[[Path], list[Report]]
    suffix: str


def run(root: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=root, capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def brevi(root: Path) -> list[Report]:
    found = Graph(root, jobs=1).unused()
    return [
        Report(each.file, each.line, "" if each.kind == "module" else each.name.split(".")[-1])
        for each in (*found.symbols, *found.only_imported)
    ]


def vulture(root: Path) -> list[Report]:
    paths = run(root, "git", "ls-files", "*.py").splitlines()
    kinds = "function|method|class|property|variable|attribute"
    rows = re.findall(
        rf"(?m)^(.+?):(\d+): unused (?:{kinds}) '(\w+)'", run(root, "vulture", *paths)
    )
    return [Report(file, int(line), name) for file, line, name in rows]


def knip(root: Path) -> list[Report]:
    """An export that its own file uses is not dead code, and knip is told so."""
    settings = root / ".git" / "knip.json"
    settings.write_text('{"ignoreExportsUsedInFile": true}')
    options = "--reporter", "json", "--include", "files,exports,types,classMembers"
    out = run(root, "knip", "--config", str(settings), *options)
    found = json.loads(out[out.index('{"files"') :].partition("\n")[0])
    reports = [Report(file, 1, "") for file in found["files"]]
    for issue in found["issues"]:
        members = [each for group in issue["classMembers"].values() for each in group]
        for each in (*issue["exports"], *issue["types"], *members):
            reports.append(Report(issue["file"], each.get("line", 0), each["name"]))
    return reports


def peer_for(root: Path) -> Peer:
    paths = run(root, "git", "ls-files").splitlines()
    peers = Peer("knip", knip, ".ts"), Peer("vulture", vulture, ".py")
    return max(peers, key=lambda peer: sum(path.endswith(peer.suffix) for path in paths))


def count_found(reports: list[Report], dead: list[tuple[str, str]], tool: str) -> int:
    """A report of a file finds all that is in it."""
    named = {(each.file, each.name.lstrip("_")) for each in reports}
    missed = [(f, name) for f, name in dead if named.isdisjoint({(f, ""), (f, name.lstrip("_"))})]
    sys.stderr.writelines(f"{tool} missed {file} {name}\n" for file, name in missed)
    return len(dead) - len(missed)


def planted(root: Path, label: str, options: argparse.Namespace) -> changes.Counted:
    peer, chosen = peer_for(root), random.Random(0)
    paths = run(root, "git", "ls-files", f"*{peer.suffix}").splitlines()
    paths = [
        path for path in paths if not NOT_PRODUCTION.search(path) and (root / path).read_bytes()
    ]
    dead: list[tuple[str, str]] = []
    for kind, code in PLANTS[peer.suffix].items():
        fit = [p for p in paths if kind != "method" or CLASS_HEAD.search((root / p).read_text())]
        for path in chosen.sample(fit, min(options.count, len(fit))):
            name, file = f"plant{len(dead)}x", root / path
            if kind == "file":
                file = file.with_stem(f"{name}m")
                file.touch()
            text = file.read_text()
            head = CLASS_HEAD.search(text) if kind == "method" else None
            at = head.end() if head else len(text)
            file.write_text(f"{text[:at]}\n{code.format(name)}\n{text[at:]}")
            dead.append((file.relative_to(root).as_posix(), name))
            run(root, "git", "add", str(file))
    found = (
        count_found(brevi(root), dead, "Brevi"),
        count_found(peer.reports(root), dead, peer.name),
    )
    return changes.Counted(label, peer.name, len(dead), *found)


def was_dead(root: Path, commit: str, name: str) -> bool:
    """Whether a name is written once, after a blank line or a comment, and so with no decorator."""
    found = run(root, "git", "grep", "-Iwh", "-B1", name, commit).splitlines()
    is_plain = len(found) == 2 and re.match(r"\s*($|[#/*])", found[0])
    return bool(is_plain) and not name.startswith("__")


def deletions(root: Path, glob: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Yield each commit's parent, with the dead declarations that the commit deleted."""
    options = "-p", "-U0", "--no-merges", "--format=%x00%H", "-1500"
    for commit in run(root, "git", "log", *options, "--", glob).split("\0")[1:]:
        parent, dead = f"{commit[:40]}^", []
        added = {w for line in re.findall(r"(?m)^\+.*", commit) for w in re.findall(r"\w+", line)}
        for diff in commit.split("\n--- a/")[1:]:
            path = diff.partition("\n")[0]
            for name in () if NOT_PRODUCTION.search(path) else DECLARATION.findall(diff):
                if name not in added and was_dead(root, parent, name):
                    dead.append((path, name))
        if dead:
            yield parent, dead


def history(root: Path, label: str, options: argparse.Namespace) -> changes.Counted:
    peer = peer_for(root)
    counts: Counter[str] = Counter()
    for parent, dead in islice(deletions(root, f"*{peer.suffix}*"), options.count):
        run(root, "git", "checkout", "-qf", parent)
        try:
            theirs = peer.reports(root)
        except ValueError:  # knip cannot load the settings of some old commits.
            sys.stderr.write(f"{peer.name} failed at {parent[:8]}^, which is left out\n")
            continue
        counts["dead"] += len(dead)
        counts["ours"] += count_found(brevi(root), dead, f"At {parent[:8]}^, Brevi")
        counts["theirs"] += count_found(theirs, dead, peer.name)
    return changes.Counted(label, peer.name, counts["dead"], counts["ours"], counts["theirs"])


def traced(root: Path, label: str, options: argparse.Namespace) -> changes.Traced:
    trace = (options.traces / f"{root.name}.tests.json.gz").read_bytes()
    functions = [
        each for each in json.loads(gzip.decompress(trace))["functions"] if not each["test"]
    ]

    def ran(report: Report) -> bool:
        return any(
            not report.name
            or (report.name == each["name"] and each["start"] <= report.line <= each["line"])
            for each in functions
            if each["file"] == report.file
        )

    peer = peer_for(root)
    ours, theirs = brevi(root), peer.reports(root)
    counts = len(ours), sum(map(ran, ours)), len(theirs), sum(map(ran, theirs))
    return changes.Traced(label, peer.name, *counts)


def delete(root: Path, label: str, options: argparse.Namespace) -> changes.Deleted:
    def status(command: str) -> int:
        return subprocess.run(command, shell=True, cwd=root, check=False).returncode

    symbols = Graph(root, jobs=1).unused().symbols
    before = status(options.check)
    for each in reversed(symbols):
        file = root / each.file
        if each.kind == "module":
            file.unlink()
            continue
        lines, first = file.read_bytes().split(b"\n"), each.line - 1
        while first and lines[first - 1].lstrip().startswith(b"@"):
            first -= 1
        file.write_bytes(b"\n".join(lines[:first] + lines[each.end_line :]))
    if options.tidy:
        status(options.tidy)
    return changes.Deleted(label, len(symbols), before, status(options.check))


@contextmanager
def restored(root: Path) -> Iterator[str]:
    """Yield the repository's name and commit, and check that commit out again afterwards."""
    commit = run(root, "git", "rev-parse", "HEAD").strip()
    if not commit or run(root, "git", "status", "--porcelain"):
        sys.exit(f"{root}: is not a git repository with no changes")
    branch = run(root, "git", "branch", "--show-current").strip()
    try:
        yield f"{root.name} at {commit[:8]}"
    finally:
        run(root, "git", "checkout", "-qf", branch or commit)


MEASURES: dict[str, tuple[Callable[..., Any], Callable[..., Iterator[str]]]] = {
    "planted": (planted, changes.counted),
    "history": (history, changes.counted),
    "traced": (traced, changes.traced),
    "delete": (delete, changes.deleted),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=10, help="commits, or plants of each kind")
    parser.add_argument("--traces", type=Path, help="a folder with NAME.tests.json.gz for each")
    parser.add_argument("--check", help="the shell command that compiles and tests")
    parser.add_argument("--tidy", help="a shell command that removes unused imports")
    parser.add_argument("--results", type=Path, help="the folder in which to store the figures")
    options = parser.parse_args()
    recording = options.results and Recording(options.results, "python scripts/measure_unused.py")
    (measure, render), rows = MEASURES[options.measure], []
    for root in map(Path.resolve, options.repositories):
        with restored(root) as label:
            rows.append(measure(root, label, options))
    sys.stdout.write("\n".join(render(rows)))
    if recording:
        names = [root.resolve().name for root in options.repositories]
        count = None if options.count == parser.get_default("count") else str(options.count)
        extra = given(("--count", count), ("--check", options.check), ("--tidy", options.tidy))
        extra += given(("--traces", options.traces and "TRACES"))
        suffix = f"-{names[0]}" if len(names) == 1 else ""
        recording.save(f"unused-{options.measure}{suffix}", [options.measure, *names, *extra], rows)


if __name__ == "__main__":
    main()
