"""Times parsing each file once, which is the least that any tool built on tree-sitter must do.

Run as a program in a project, it prints the CPU seconds for the files that Brevi indexes there.
Starting up and reading the files are not counted, and nor is a template or a component, whose
code must first be cut out of it.
"""

from __future__ import annotations

import sys
import time
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Final

from tree_sitter import Language, Parser

from brevi.graph.api import Graph
from brevi.graph.languages import language_of
from brevi.graph.settings import load_settings
from brevi.graph.snapshot.scan import take_snapshot

_IRREGULAR: Final = {
    "csharp": ("tree_sitter_c_sharp", "language"),
    "php": ("tree_sitter_php", "language_php"),
}


def indexed_files(root: Path) -> list[str]:
    status = Graph(root).status()
    skipped = {entry.path for entry in status.skipped}
    listed = take_snapshot(root, load_settings(root)).files
    paths = [path for path in listed if language_of(path) and path not in skipped]
    if len(paths) > (indexed := sum(status.files.values())):
        sys.exit(f"the floor would cover {len(paths)} files, but the index has {indexed}")
    return paths


def parse_seconds(root: Path, paths: list[str]) -> float:
    work = [(_parser(*_grammar(path)), (root / path).read_bytes()) for path in paths]
    start = time.process_time()
    for parser, source in work:
        parser.parse(source)
    return time.process_time() - start


def _grammar(path: str) -> tuple[str, str]:
    language = language_of(path) or ""
    if language == "typescript":
        return "tree_sitter_typescript", f"language_{'typescript' if path[-2:] == 'ts' else 'tsx'}"
    return _IRREGULAR.get(language, (f"tree_sitter_{language}", "language"))


@cache
def _parser(module: str, function: str) -> Parser:
    return Parser(Language(getattr(import_module(module), function)()))


if __name__ == "__main__":
    sys.stdout.write(f"{parse_seconds(Path.cwd(), indexed_files(Path.cwd()))}\n")
