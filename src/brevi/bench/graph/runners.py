"""Injects a fault into a function and runs the real tests. It shares no code with the graph."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final, NamedTuple

from brevi.bench.processes import RunError, pipe

_TIMEOUT_SECONDS: Final = 600

_GO_FUNCTION: Final = re.compile(
    rb"^func (?:\([^)]*\) )?(\w+)(?:[^\n]*\{(?=\r?\n)|[^\n]*? \{(?= ))", re.MULTILINE
)
_GO_TEST: Final = re.compile(
    r"^func ((?:Test|Example|Fuzz)\w*)\((?!\w+ \*testing\.M)", re.MULTILINE
)


class Fault(NamedTuple):
    """`text`, inserted at the byte `offset`, makes a function fail whenever it is called."""

    file: str
    line: int
    name: str
    offset: int
    text: str

    @contextmanager
    def applied(self, root: Path) -> Iterator[None]:
        file = root / self.file
        sound = file.read_bytes()
        file.write_bytes(sound[: self.offset] + self.text.encode() + sound[self.offset :])
        try:
            yield
        finally:
            file.write_bytes(sound)


class Pytest:
    def __init__(self, root: Path, scratch: Path, python: str) -> None:
        self._root = root
        self._failures = scratch / "v/cache/lastfailed"
        # The copy must come before any installed version of the project.
        options = ("-o", f"cache_dir={scratch}", "-o", "pythonpath=src .")
        self._command = (python, "-B", "-m", "pytest", *options)
        self._run("--tb=no")
        collected = json.loads((scratch / "v/cache/nodeids").read_bytes())
        self.files = sorted({test.partition("::")[0] for test in collected})

    def faults(self) -> Iterator[Fault]:
        folder = self._root / "src" if (self._root / "src").is_dir() else self._root
        for file in sorted(folder.rglob("*.py")):
            path = file.relative_to(self._root).as_posix()
            if path not in self.files and not re.search(r"(^|/)(tests?/|conftest\.py)", path):
                with suppress(SyntaxError, ValueError):
                    yield from _python_faults(path, file.read_bytes())

    def failing(self) -> list[str]:
        self._failures.unlink(missing_ok=True)
        try:
            self._run("--tb=no", "--continue-on-collection-errors")
        except RunError:
            # If there is no record of failures, pytest failed before running any test.
            failed = json.loads(self._failures.read_bytes()) if self._failures.exists() else ()
            files = {test.partition("::")[0] for test in failed}
            return [file for file in self.files if file in files] or self.files
        return []

    def _run(self, *options: str) -> None:
        pipe([*self._command, "-q", *options], b"", self._root, _TIMEOUT_SECONDS)


class GoTest:
    """Runs each Go test file separately, because a panic ends the whole test program."""

    def __init__(self, root: Path, scratch: Path) -> None:
        self._root = root
        self._program = str(scratch / "tests.exe")
        found = {path: _GO_TEST.findall(text) for path, text in self._tests_sources()}
        self._tests = {path: names for path, names in found.items() if names}
        self.files = list(self._tests)
        if failed := self.failing():
            raise RunError(f"{failed[0]} fails")

    def faults(self) -> Iterator[Fault]:
        for path in self._paths("*.go"):
            source = b"" if path.endswith("_test.go") else (self._root / path).read_bytes()
            for found in _GO_FUNCTION.finditer(source):
                line = source.count(b"\n", 0, found.start()) + 1
                yield Fault(path, line, found[1].decode(), found.end(), ' panic("broken");')

    def failing(self) -> list[str]:
        failed = []
        built = None
        for path in sorted(self.files, key=lambda path: Path(path).parent):
            folder = (self._root / path).parent
            if folder != built:
                build = ["go", "test", "-c", "-vet=off", "-o", self._program]
                pipe(build, b"", built := folder, _TIMEOUT_SECONDS)
            only = f"-test.run=^({'|'.join(self._tests[path])})$"
            try:
                pipe([self._program, only], b"", folder, _TIMEOUT_SECONDS)
            except RunError:
                failed.append(path)
        return sorted(failed)

    def _tests_sources(self) -> Iterator[tuple[str, str]]:
        for path in self._paths("*_test.go"):
            yield path, (self._root / path).read_text("utf-8", "replace")

    def _paths(self, pattern: str) -> list[str]:
        paths = (file.relative_to(self._root) for file in self._root.rglob(pattern))
        return sorted(p.as_posix() for p in paths if {"testdata", "vendor"}.isdisjoint(p.parts))


def _python_faults(path: str, source: bytes) -> Iterator[Fault]:
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        # A function of only a docstring or `...` is a declaration.
        statements = (s for s in node.body if not _is_constant(s))
        if first := next(statements, None):
            line = min(part.lineno for part in (first, *getattr(first, "decorator_list", ())))
            margin = lines[line - 1][: first.col_offset].decode()
            offset = sum(map(len, lines[: line - 1])) + first.col_offset
            ending = f"\n{margin}" if margin.isspace() else "; "
            yield Fault(path, node.lineno, node.name, offset, f'raise Exception("broken"){ending}')


def _is_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
