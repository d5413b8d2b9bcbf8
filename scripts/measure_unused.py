"""Measures `unused`, beside vulture or knip if one is named.

    python scripts/measure_unused.py planted REPOSITORY --glob '*.py' --vulture PROGRAM
    python scripts/measure_unused.py history REPOSITORY --glob '*.ts' --knip PROGRAM
    python scripts/measure_unused.py traced REPOSITORY --trace NAME.tests.json.gz
    python scripts/measure_unused.py delete REPOSITORY

`planted` adds dead code to files chosen at random. `history` goes back to each commit before one
that deleted an undecorated top-level function or export whose name the project wrote nowhere
else. Both count what is found.
`traced` counts the reports of functions that ran, and of files in which one ran. `delete` deletes
all that `unused` names, so that the compiler and the tests can be run.

It edits REPOSITORY, so give it a clone. knip runs the project's settings files.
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
from pathlib import Path
from typing import NamedTuple

from brevi import Graph

NOT_PRODUCTION = re.compile(r"test|spec|cypress|migrations|docs|\.d\.ts|config|setup|(^|/)\.")
DECLARATION = re.compile(
    r"^(?!-@).*\n-(?:(?:async )?def "
    r"|export (?:async )?(?:function|const|class|interface|type) )(\w+)",
    re.MULTILINE,
)
PLANTS = {
    ".py": {
        "function": "def {0}(value):\n    return value\n",
        "private function": "def _{0}(value):\n    return value\n",
        "constant": "{0} = 17\n",
        "class": "class {0}:\n    size = 17\n",
        "chain": "def {0}():\n    return 17\n\n\ndef {0}_user():\n    return {0}()\n",
        "method": "    def {0}(self):\n        return 17\n",
        "file": "def {0}():\n    return 17\n",
    },
    ".ts": {
        "function": "export function {0}(value: number) {{\n  return value\n}}\n",
        "private function": "function _{0}(value: number) {{\n  return value\n}}\n",
        "constant": "export const {0} = 17\n",
        "class": "export class {0} {{\n  size = 17\n}}\n",
        "chain": "export function {0}() {{}}\n\nexport function {0}_user() {{\n  {0}()\n}}\n",
        "method": "  {0}() {{\n    return 17\n  }}\n",
        "file": "export function {0}() {{\n  return 17\n}}\n",
    },
}
CLASS_HEAD = re.compile(r"(?m)^(export )?class \w+.*[:{]\n")


class Report(NamedTuple):
    """A file's report has no name."""

    file: str
    line: int
    name: str


Tools = dict[str, Callable[[Path], list[Report]]]


def run(root: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=root, capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def brevi(root: Path) -> list[Report]:
    found = Graph(root, jobs=1).unused()
    return [
        Report(each.file, each.line, "" if each.kind == "module" else each.name.split(".")[-1])
        for each in (*found.symbols, *found.only_imported)
    ]


def vulture(root: Path, program: str) -> list[Report]:
    kinds = "function|method|class|property|variable|attribute"
    rows = re.findall(rf"(?m)^(.+?):(\d+): unused (?:{kinds}) '(\w+)'", run(root, program, "."))
    return [Report(file, int(line), name) for file, line, name in rows]


def knip(root: Path, program: str) -> list[Report]:
    """An export that its own file uses is not dead code, and knip is told so."""
    settings = root / ".git" / "knip.json"
    settings.write_text('{"ignoreExportsUsedInFile": true}')
    options = "--reporter", "json", "--include", "files,exports,types,classMembers"
    out = run(root, program, "--config", str(settings), *options)
    found = json.loads(out[out.index('{"files"') :].partition("\n")[0])
    reports = [Report(file, 1, "") for file in found["files"]]
    for issue in found["issues"]:
        members = [each for group in issue["classMembers"].values() for each in group]
        for each in (*issue["exports"], *issue["types"], *members):
            reports.append(Report(issue["file"], each.get("line", 0), each["name"]))
    return reports


def is_found(reports: list[Report], file: str, name: str) -> bool:
    return any(each.file == file and each.name.lstrip("_") in ("", name) for each in reports)


def planted(root: Path, tools: Tools, options: argparse.Namespace) -> Iterator[str]:
    chosen = random.Random(options.seed)
    paths = run(root, "git", "ls-files", options.glob).split("\n")
    paths = [p for p in paths if p and not NOT_PRODUCTION.search(p) and (root / p).read_bytes()]
    suffix = Path(options.glob).suffix
    plants: list[tuple[str, str, str]] = []
    for kind, code in PLANTS[suffix].items():
        fit = [p for p in paths if kind != "method" or CLASS_HEAD.search((root / p).read_text())]
        for path in chosen.sample(fit, min(options.count, len(fit))):
            name = f"plant{len(plants)}x"
            file = root / path if kind != "file" else (root / path).with_name(f"{name}m{suffix}")
            text = file.read_text() if kind != "file" else ""
            head = CLASS_HEAD.search(text) if kind == "method" else None
            at = head.end() if head else len(text)
            file.write_text(f"{text[:at]}\n{code.format(name)}\n{text[at:]}")
            plants.append((kind, file.relative_to(root).as_posix(), name))
    yield f"planted {len(plants)}"
    for tool, ask in tools.items():
        reports = ask(root)
        found = Counter(kind for kind, *place in plants if is_found(reports, *place))
        yield f"{tool} found {found.total()}: {dict(found)}"


def deletions(root: Path, glob: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Yield each commit's parent, with the dead declarations that the commit deleted."""
    log = run(
        root, "git", "log", "-p", "-U0", "--no-merges", "--format=%x00%H", "-1500", "--", glob
    )
    for commit in log.split("\0")[1:]:
        parent, dead = f"{commit[:40]}^", []
        for diff in commit.split("\n--- a/")[1:]:
            path = diff.partition("\n")[0]
            for name in () if NOT_PRODUCTION.search(path) else DECLARATION.findall(diff):
                is_gone = not re.search(rf"(?m)^\+.*\b{name}\b", commit) and name[:2] != "__"
                if is_gone and run(root, "git", "grep", "-Iwo", name, parent).count("\n") == 1:
                    dead.append((path, name))
        if dead:
            yield parent, dead


def history(root: Path, tools: Tools, options: argparse.Namespace) -> Iterator[str]:
    found: Counter[str] = Counter()
    for _, (parent, dead) in zip(range(options.count), deletions(root, options.glob), strict=False):
        run(root, "git", "checkout", "-qf", parent)
        found["deleted"] += len(dead)
        for tool, ask in tools.items():
            reports = ask(root)
            missed = [each for each in dead if not is_found(reports, each[0], each[1].lstrip("_"))]
            found[tool] += len(dead) - len(missed)
            yield from (f"{tool} missed {parent[:8]}^ {path} {name}" for path, name in missed)
    yield str(dict(found))


def traced(root: Path, tools: Tools, options: argparse.Namespace) -> Iterator[str]:
    functions = json.loads(gzip.decompress(options.trace.read_bytes()))["functions"]
    ran = [each for each in functions if not each["test"]]
    for tool, ask in tools.items():
        reports = ask(root)
        false = [
            report
            for report in reports
            if any(
                each["file"] == report.file
                and report.name in ("", each["name"])
                and (not report.name or each["start"] <= report.line <= each["line"])
                for each in ran
            )
        ]
        yield f"{tool}: {len(reports)} reports, of which {len(false)} ran"


def delete(root: Path, _tools: Tools, _options: argparse.Namespace) -> Iterator[str]:
    symbols = Graph(root, jobs=1).unused().symbols
    for each in reversed(symbols):
        file = root / each.file
        if each.kind == "module":
            file.unlink()
            continue
        lines, first = file.read_bytes().split(b"\n"), each.line - 1
        while first and lines[first - 1].lstrip().startswith(b"@"):
            first -= 1
        file.write_bytes(b"\n".join(lines[:first] + lines[each.end_line :]))
    yield f"deleted {len(symbols)}"


def main() -> None:
    measures = {each.__name__: each for each in (planted, history, traced, delete)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--glob", default="*.py")
    parser.add_argument("--count", type=int, default=10, help="commits, or plants of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trace", type=Path)
    parser.add_argument("--vulture")
    parser.add_argument("--knip")
    options = parser.parse_args()
    tools: Tools = {"brevi": brevi}
    if options.vulture:
        tools["vulture"] = lambda root: vulture(root, options.vulture)
    if options.knip:
        tools["knip"] = lambda root: knip(root, options.knip)
    for line in measures[options.measure](options.repository.resolve(), tools, options):
        sys.stdout.write(f"{line}\n")


if __name__ == "__main__":
    main()
