"""C's oracle: libclang, one translation unit at a time. USRs join prototypes to definitions.

It needs `llvm-config` (or `llvm-config-19`) on PATH, with that LLVM's clang and libclang headers.
`CPPFLAGS` adds the macros that a build system would define. Sites are the calls written in the
project's files: not those of a macro's body, of an operator, or of a branch that is not compiled.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from brevi.bench.graph.keys import Site, Target
from brevi.bench.graph.names import Name
from brevi.bench.graph.oracles import program, sources
from brevi.bench.graph.oracles.c import flags
from brevi.bench.graph.oracles.c.names import Names
from brevi.bench.processes import run

_CPP_SOURCES = (".cc", ".cpp", ".cxx", ".c++")
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_FRAGMENTS = (".inl", ".ipp", ".tpp")  # These compile only where they are included.
_LIBRARY = ("algorithm", "chrono", "functional", "map", "memory", "sstream", "string", "vector")
_ARGUMENTS = rb"\s*(?:<[^;{}]*?>\s*)?"
_CALLED = re.compile(rb"(\w+)%b\)*\s*\(" % _ARGUMENTS)
_LAST_NAME = re.compile(rb"\b\w+(?:<.*>)?\Z")
_CREATED = re.compile(rb"(?:(?:\w+%b)?::\s*)*(\w+)%b[({]" % (_ARGUMENTS, _ARGUMENTS))


class Place(NamedTuple):
    file: str
    """Empty outside the project."""
    line: int
    """0 where there is no such place."""
    offset: int


class Call(NamedTuple):
    kind: str
    name: str
    place: Place
    start_line: int
    usr: str
    declaration: Place
    definition: Place
    pattern_usr: str
    pattern_definition: Place


def answer(root: Path, work_folder: Path) -> list[Site]:
    return judge(root, work_folder, "c").sites()


def answer_names(root: Path, work_folder: Path) -> list[Name]:
    return judge(root, work_folder, "c").key_of_names()


def version(work_folder: Path) -> str:
    return f"libclang {run([_config(), '--version'], work_folder, os.environ).output.strip()}"


def judge(root: Path, work_folder: Path, language: str) -> Project:
    """`language` (`c` or `c++`) is assumed for headers that no source file includes."""
    # Build in a temporary folder, since another run may be using the same work folder.
    with tempfile.TemporaryDirectory(dir=work_folder) as folder:
        return _judge(root, Path(folder), language)


def _judge(root: Path, work_folder: Path, language: str) -> Project:
    clang, include, lib = run(
        [_config(), "--bindir", "--includedir", "--libdir"], work_folder, os.environ
    ).output.splitlines()
    clang, tool = f"{clang}/clang", str(work_folder / "calls")
    source = str(Path(__file__).with_name("calls.c"))
    linking = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lclang"]
    run([clang, "-O1", f"-I{include}", source, "-o", tool, *linking], work_folder, os.environ)

    common = ["-w", "-ferror-limit=0", "-fno-spell-checking", "-D_GNU_SOURCE"]
    dialects = {"c": ["-xc", "-std=gnu11"], "c++": ["-xc++", "-std=gnu++20"]}
    units = sources(root, (".c",) if language == "c" else (".c", *_CPP_SOURCES))
    headers = sources(root, _HEADERS[:1] if language == "c" else _HEADERS)
    folders, recorded = flags.include_folders(root, units + headers), flags.recorded(root)
    if language == "c++" and not recorded:
        # Parsing the standard library anew for each unit would take most of the time.
        (work_folder / "library.h").write_text("".join(f"#include <{each}>\n" for each in _LIBRARY))
        build = [clang, "-xc++-header", "-std=gnu++20", *common, "library.h", "-o", "library.pch"]
        run([*build, "-Xclang", "-detailed-preprocessing-record"], work_folder, os.environ)
        dialects["c++"] += ["-include-pch", str(work_folder / "library.pch")]
    common += flags.given()

    project = Project(root, {*units, *headers, *sources(root, _FRAGMENTS)})
    for path in units + headers:
        if path in units or path not in project.included:
            file = root / path
            own = recorded.get(str(file)) or flags.guessed(file, folders)
            dialect = dialects["c" if path.endswith(".c") else language]
            command = [tool, str(root), str(file), *dialect, *common, *own]
            project.add(run(command, work_folder, os.environ).output)
    return project


def _config() -> str:
    return shutil.which("llvm-config-19") or program("llvm-config")


class Project:
    def __init__(self, root: Path, paths: set[str]) -> None:
        self.paths = paths
        self.text = cache(lambda path: (root / path).read_bytes())
        self.names = Names(paths, self.text)
        self.included: set[str] = set()
        self.declared: set[Place] = set()
        self.definitions: dict[str, dict[Place, bool]] = defaultdict(dict)
        """The locations of each USR, and whether each was seen in a unit with no missing header."""
        self.seen_from: dict[Place, set[str]] = defaultdict(set)
        """The files of the units that have each definition."""
        self.calls: dict[tuple[Place, str], dict[Call, bool]] = defaultdict(dict)

    def add(self, output: str) -> None:
        rows = [line.split("\t") for line in output.splitlines()]
        is_whole = ["missing"] not in rows
        aliases = {row[1]: row[2] for row in rows if row[0] == "alias"}
        files = {row[1] for row in rows if row[0] == "file"}
        self.included |= files
        self.names.add(rows)
        for row in rows:
            if row[0] == "declares":
                self.declared.add(_place(row, 2))
            elif row[0] == "defines":
                places, place = self.definitions[row[1]], _place(row, 2)
                places[place] = is_whole or places.get(place, False)
                self.seen_from[place] |= files
            elif row[0] == "call" and row[3] in self.paths:
                target = row[7], _place(row, 8), _place(row, 11), row[14], _place(row, 15)
                call = Call(row[1], row[2].partition("<")[0], _place(row, 3), int(row[6]), *target)
                if written := self._written(call, aliases):
                    seen = self.calls[written]
                    seen[call] = is_whole or seen.get(call, False)

    def _written(self, call: Call, aliases: dict[str, str]) -> tuple[Place, str] | None:
        """Where the source names the callee, unless a macro or the compiler made the call."""
        file, line, offset = call.place
        text = self.text(file)
        if call.kind == "dependent":
            last = _LAST_NAME.search(text, text.rfind(b"\n", 0, offset) + 1, offset)
            offset = last.start() if last else offset
        found = (_CREATED if call.kind == "constructor" else _CALLED).match(text, offset)
        if found is None:
            return None
        name = meant = found[1].decode()
        for _ in aliases:
            if meant == call.name or meant not in aliases:
                break
            meant = aliases[meant]
        if meant != call.name and call.kind != "dependent":
            return None
        return Place(file, line + text.count(b"\n", offset, found.start(1)), found.start(1)), name

    def sites(self) -> list[Site]:
        found = []
        for (place, name), calls in self.calls.items():
            whole = any(calls.values())
            verdicts = {self._verdict(call, whole) for call in calls if calls[call] == whole}
            status, targets = verdicts.pop() if len(verdicts) == 1 else ("unknown", ())
            start = min(place.line, *[call.start_line for call in calls])
            found.append(Site(place.file, name, place.line, start, status, targets))  # type: ignore[arg-type]
        return found

    def key_of_names(self) -> list[Name]:
        """Where a class's name is called, its constructor is an equivalent answer."""
        key = list(self.names.key())
        required = {(name.file, name.line, name.name) for name in key if name.is_required}
        return key + [
            Name(*use, is_required=True, targets=((target.file, target.line),))
            for site in self.sites()
            if site.status == "internal" and (use := (site.file, site.line, site.name)) in required
            for target in site.targets
        ]

    def _verdict(self, call: Call, is_whole: bool) -> tuple[str, tuple[Target, ...]]:
        if call.kind == "dependent":
            return "unknown", ()
        if call.kind == "variable":
            return "indirect", self._targets(call, call.declaration)
        place = call.definition
        if not place.line:
            defined = self.definitions.get(call.usr) or self.definitions.get(call.pattern_usr, {})
            places = [each for each in defined if defined[each] or not is_whole] or list(defined)
            # An amalgamated copy defines the same names, but never includes the caller's header.
            reachable = [each for each in defined if call.declaration.file in self.seen_from[each]]
            if reachable and set(reachable).isdisjoint(places):
                places += reachable
            if call.usr not in self.definitions and call.pattern_definition.line:
                place = call.pattern_definition
            elif len(places) > 1 or (places and not call.declaration.file):
                return "unknown", ()  # only the build system knows which one is linked
            elif places:
                place = places[0]
            elif self._is_implicit(call):
                return "unknown", ()
            else:
                place = call.declaration
        targets = self._targets(call, place)
        return ("internal" if targets else "external"), targets

    def _is_implicit(self, call: Call) -> bool:
        """C declares a function where it is first called, if no header has done so."""
        is_c = call.usr.startswith("c:@F@") and "#" not in call.usr
        return is_c and call.declaration.file != "" and call.declaration not in self.declared

    def _targets(self, call: Call, place: Place) -> tuple[Target, ...]:
        if place.file not in self.paths:
            return ()
        return (Target(place.file, call.name, place.line, place.line),)


def _place(row: list[str], column: int) -> Place:
    return Place(row[column], int(row[column + 1]), int(row[column + 2]))
