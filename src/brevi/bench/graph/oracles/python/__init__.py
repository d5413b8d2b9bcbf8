"""Python's oracle: the type checker ty, asked for the definition of each callee's name."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Final, Literal

import msgspec

from brevi.bench.graph.installers import from_pypi
from brevi.bench.graph.keys import Site, Target
from brevi.bench.graph.oracles import sources
from brevi.bench.graph.oracles.python.classes import Classes
from brevi.bench.graph.oracles.python.server import Place, serving
from brevi.bench.graph.oracles.python.syntax import Call, Module, parse
from brevi.errors import BreviError

PIN: Final = "1.5.0"


def answer_installed(root: Path, work_folder: Path) -> list[Site]:
    if not (root / ".venv").is_dir():
        raise BreviError(f"{root}: has no .venv")
    return answer(root, work_folder, root / ".venv")


def answer(root: Path, work_folder: Path, virtualenv: Path | None = None) -> list[Site]:
    programs = from_pypi(f"ty=={PIN}", work_folder / PIN)
    # Its own environment is empty, so by default the project's dependencies are not seen.
    own = {name: text for name, text in os.environ.items() if name != "PYTHONPATH"}
    environment = own | {"VIRTUAL_ENV": str(virtualenv or programs.parent)}
    parsed = {path: parse(root, path) for path in sources(root, [".py", ".pyi"])}
    modules = {(root / path).as_uri(): module for path, module in parsed.items() if module}
    unread = {(root / path).as_uri() for path, module in parsed.items() if not module}
    own_names = {part for path in parsed for part in path.rpartition(".")[0].split("/")}
    with serving([str(programs / "ty"), "server"], root, environment) as server:
        classes = Classes(server, root, modules)
        sites = []
        for module in modules.values():
            places = [(call.line, call.column) for call in module.calls]
            found = server.definitions(root / module.path, module.text, places)
            for call, definitions in zip(module.calls, found, strict=True):
                is_foreign = bool(call.package) and call.package not in own_names
                site = _site(module, call, is_foreign, definitions, modules, classes)
                if _is_lost(site, call.package in own_names, unread, definitions):
                    site = msgspec.structs.replace(site, status="unknown")
                elif site.status == "indirect":
                    held = server.locate(
                        "typeDefinition", root / module.path, call.line, call.column
                    )
                    spellings = {*site.targets, *_spellings(held, modules, classes)}
                    site = msgspec.structs.replace(site, targets=tuple(sorted(spellings)))
                sites.append(site)
    return sites


def version(work_folder: Path) -> str:
    """The running Python's parser decides which files are read."""
    return f"ty {PIN} with the parser of Python {sys.version_info[0]}.{sys.version_info[1]}"


def _is_lost(site: Site, is_imported: bool, unread: set[str], definitions: list[Place]) -> bool:
    """Whether the call leads to a file that was not read, or stops at a project's import."""
    if site.status == "indirect":
        return is_imported and all(target.file == site.file for target in site.targets)
    return site.status == "external" and any(uri in unread for uri, *_ in definitions)


def _site(
    module: Module,
    call: Call,
    is_foreign: bool,
    definitions: list[Place],
    modules: Mapping[str, Module],
    classes: Classes,
) -> Site:
    where = module.path, call.name, call.line, call.start_line
    ours = [place for place in definitions if place[0] in modules]
    code = [place for place in ours if place[1:] in modules[place[0]].definitions]
    if not ours:
        return Site(*where, "external" if definitions or is_foreign else "unknown")
    variables = {Target(modules[p[0]].path, call.name, p[1], p[1]) for p in ours if p not in code}
    declared = [modules[uri].definitions[line, column] for uri, line, column in code]
    targets, overrides = {*variables, *_spellings(code, modules, classes)}, set[Target]()
    for place, (target, owner, *_) in zip(code, declared, strict=True):
        overrides.update(classes.overrides((place[0], *owner), target.name) if owner else ())
    # A call of a variable that is known to hold a function is internal. With a class, it is not.
    is_function = bool(declared) and not any(each.is_creation for each in declared)
    is_indirect = (variables and not is_function) or any(each.is_property for each in declared)
    status: Literal["indirect", "internal"] = "indirect" if is_indirect else "internal"
    return Site(*where, status, tuple(sorted(targets)), tuple(sorted(overrides)))


def _spellings(
    places: list[Place], modules: Mapping[str, Module], classes: Classes
) -> Iterator[Target]:
    """The project's functions and classes at these places, and the classes' constructors."""
    for uri, line, column in places:
        if uri in modules and (definition := modules[uri].definitions.get((line, column))):
            yield definition.target
            yield from classes.constructors((uri, line, column))
