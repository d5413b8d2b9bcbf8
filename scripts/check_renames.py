"""Renames random symbols of a project, and asks its compiler whether each patch adds an error.

    python scripts/check_renames.py [--count N] [--seed N] LANGUAGE FOLDER

LANGUAGE is python, typescript, go or java. One new name in five is a word of the symbol's file, so
it may collide or be captured. The others are fresh. A patch is checked if it leaves nothing
unsettled. As a control, a few renames are also checked with only the declaration edited.

It prints each refusal and each new error, then a summary. It exits with 1 if fewer than 99% of the
checked patches are clean. It works on copies, and does not change FOLDER.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Final, TypeAlias

from brevi.bench.graph.installers import from_npm, from_pypi
from brevi.bench.graph.oracles import go, program, python, typescript
from brevi.bench.graph.oracles.python.server import serving
from brevi.graph.answers import Renamed, RenameError
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.rename import edits, patch, rename
from brevi.graph.workspace import Workspace

Checker: TypeAlias = Callable[[], list[str]]
"""Returns the errors in the files as they are now. Each is a path, a line, a code and a message."""

CHECKERS: Final = Path(__file__).resolve().with_name("rename_checkers")
CONTROLS: Final = 5
TARGET: Final = 0.99


@contextmanager
def piped(command: list[str], root: Path, environment: dict[str, str]) -> Iterator[Checker]:
    """For each line that it reads, the program prints the errors and then an empty line."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=root, env=environment, stdin=pipe, stdout=pipe, encoding="utf-8"
    ) as child:

        def check() -> list[str]:
            assert child.stdin is not None
            assert child.stdout is not None
            print(file=child.stdin, flush=True)
            errors = []
            while (line := child.stdout.readline()) != "\n":
                if not line:
                    sys.exit(f"{command[0]} ended before it had answered")
                errors.append(line.rstrip("\n"))
            return errors

        yield check


@contextmanager
def ty(root: Path, tools: Path) -> Iterator[Checker]:
    programs = from_pypi(f"ty=={python.PIN}", tools / "ty")
    environment = {**os.environ, "VIRTUAL_ENV": str(programs.parent), "PYTHONPATH": ""}
    texts: dict[Path, str] = {}
    versions: Counter[Path] = Counter()
    with serving([str(programs / "ty"), "server"], root, environment) as server:

        def check() -> list[str]:
            for file in sorted(root.rglob("*.py")):
                if (text := file.read_text("utf-8")) != texts.get(file):
                    versions[file] += 1
                    document = {"uri": file.as_uri(), "version": versions[file]}
                    if file in texts:
                        change = {"textDocument": document, "contentChanges": [{"text": text}]}
                        server.tell("textDocument/didChange", change)
                    else:
                        opened = {**document, "languageId": "python", "text": text}
                        server.tell("textDocument/didOpen", {"textDocument": opened})
                    texts[file] = text
            return [
                f"{file.relative_to(root).as_posix()}\t{each['range']['start']['line'] + 1}"
                f"\t{each.get('code')}\t{each['message']}"
                for file in texts
                for each in server.ask(
                    "textDocument/diagnostic", {"textDocument": {"uri": file.as_uri()}}
                )["items"]
                if each["severity"] <= 2  # Errors and warnings.
            ]

        yield check


def checker(language: str, root: Path, tools: Path) -> AbstractContextManager[Checker]:
    if language == "python":
        return ty(root, tools)
    if language == "go":
        command = [program("go"), "run", str(CHECKERS / "check.go")]
        return piped(command, root, go.environment(tools / "go"))
    if language == "java":
        quick = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"
        return piped([program("java"), *quick, str(CHECKERS / "Check.java")], root, {**os.environ})
    modules = from_npm(f"typescript@{typescript.PIN}", tools / "typescript")
    command = [program("node"), str(CHECKERS / "check.cjs")]
    return piped(command, root, {**os.environ, "NODE_PATH": str(modules)})


class Trial:
    """Applies patches to the checker's copy of the project, one at a time."""

    def __init__(self, root: Path, check: Checker) -> None:
        self._root, self._check = root, check
        self.baseline = Counter(tuple(error.split("\t")[:3]) for error in check())

    def new_errors(self, text: str, moves: dict[str, str]) -> list[str]:
        """A rename keeps each line's number, so an old error is known by its line and its code."""
        self._apply(text)
        errors = self._check()
        self._apply(text, "--reverse")
        left, old_paths = self.baseline.copy(), {to: path for path, to in moves.items()}
        added = []
        for error in errors:
            path, line, code = error.split("\t")[:3]
            left[key := (old_paths.get(path, path), line, code)] -= 1
            if left[key] < 0:
                added.append(error)
        return added

    def _apply(self, text: str, *options: str) -> None:
        command = ["git", "apply", "--whitespace=nowarn", *options]
        subprocess.run(command, cwd=self._root, input=text.encode(), check=True)


def say(*lines: str) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def new_name(index: Index, node: Node, rng: random.Random) -> str:
    if rng.random() < 0.2:
        code = re.sub(r"(?m)(//|#|^\s*\*).*", "", "\n".join(index.lines(node.path)))
        return str(rng.choice(re.findall(r"\b[A-Za-z_]\w*", code)))
    return f"{node.name}Renamed"


def judge(index: Index, answer: Renamed, trial: Trial, counts: Counter[str]) -> list[str]:
    counts["checked"] += 1
    counts["checked, with several edits"] += len(answer.edits) > 1
    counts["checked, with a word of the file"] += not answer.new_name.endswith("Renamed")
    errors = trial.new_errors(answer.patch, dict(answer.moves))
    counts["clean"] += not errors
    if len(answer.edits) > 1 and counts["controls"] < CONTROLS:
        root = index.snapshot.root
        declared = answer.symbols[0].file, answer.symbols[0].line
        first = [edit for edit in answer.edits if edit[:2] == declared][:1]
        half_done = patch.write(root, edits.apply(root, first), {})
        counts["controls"] += 1
        counts["controls that add an error"] += bool(trial.new_errors(half_done, {}))
    return errors


def measure(index: Index, trial: Trial, options: argparse.Namespace) -> Counter[str]:
    rng, counts = random.Random(options.seed), Counter[str]()
    nodes = index.nodes("language = ? AND parent IS NOT NULL", options.language)
    for node in rng.sample(nodes, min(options.count, len(nodes))):
        name = new_name(index, node, rng)
        title = f"{node.path}:{node.line} {node.qualified} to {name}"
        counts["renames"] += 1
        try:
            answer = rename(index, [node], name, None)
        except RenameError as error:
            is_fresh = name.endswith("Renamed")
            counts[f"refused, with {'a fresh name' if is_fresh else 'a word of the file'}"] += 1
            say(f"REFUSED {title}: {error}")
            continue
        if answer.unsettled:
            counts["unsettled"] += 1
            say(f"UNSETTLED {title}: {dict(Counter(each.reason for each in answer.unsettled))}")
        elif errors := judge(index, answer, trial, counts):
            say(f"BROKEN {title}", *(f"    {error}" for error in errors[:3]))
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language", choices=["python", "typescript", "go", "java"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tools", type=Path, help="A folder that keeps the checkers between runs.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        space = Path(name).resolve()
        for copy in ("indexed", "checked"):
            skipped = shutil.ignore_patterns(".git", ".brevi")
            shutil.copytree(options.folder, space / copy, symlinks=True, ignore=skipped)
            subprocess.run(["git", "init", "--quiet"], cwd=space / copy, check=True)
        with (
            checker(options.language, space / "checked", (options.tools or space).resolve()) as ask,
            closing(Workspace(space / "indexed", 1, None, lambda *_: None)) as workspace,
        ):
            trial = Trial(space / "checked", ask)
            counts = workspace.ask(lambda index, *_: measure(index, trial, options))
    say(f"errors before any rename: {trial.baseline.total()}")
    say(*(f"{what}: {count}" for what, count in sorted(counts.items())))
    return int(not counts["checked"] or counts["clean"] < TARGET * counts["checked"])


if __name__ == "__main__":
    sys.exit(main())
