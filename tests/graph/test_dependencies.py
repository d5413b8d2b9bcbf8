"""Installed packages give types to the project's values, and nothing else."""

import os
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from brevi import BreviError
from brevi.graph.api import LongLivedGraph
from brevi.graph.dependencies import cache, files
from brevi.graph.snapshot import scan
from support import Project, posix_only

SITE = ".venv/lib/python3.12/site-packages"
VENV = {".venv/pyvenv.cfg": ""}

PY_APP = """\
from box import wrap
class Tea:
    def brew(self): ...
class Decoy:
    def brew(self): ...
wrap(Tea()).open().brew()
"""
PY_BOX = """\
class Box[T]:
    def open(self) -> T: ...
def wrap[T](item: T) -> Box[T]: ...
"""
PY_TYPED = {**VENV, f"{SITE}/box/py.typed": "", f"{SITE}/box/__init__.py": PY_BOX}

TS_APP = """\
import { wrap } from "box"
class Tea {
  brew() {} }
class Decoy {
  brew() {} }
wrap(new Tea()).open().brew()
"""
TS_BOX = "export interface Box<T> { open(): T }\nexport function wrap<T>(item: T): Box<T>\n"
NAMESPACE = "declare namespace b { interface All { wrap: typeof import('./inner').wrap } }"
TS_UNTYPED = "export function wrap(item: any): any\n"


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    return tmp_path / "home/cache/declarations"


def brews(project, graph=None):
    """Whether the call of `brew` is found. It must never end at the decoy."""
    calls = (graph or project.graph).export()
    lines = {call.target_line for call in calls if call.target_name.endswith("brew")}
    assert lines <= {3}
    return bool(lines)


def link(project, path, target):
    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).symlink_to(target)


@pytest.mark.parametrize(
    ("installed", "is_read"),
    [
        (PY_TYPED, True),
        ({**VENV, f"{SITE}/box/__init__.py": PY_BOX}, False),
        ({**VENV, f"{SITE}/box.pyi": PY_BOX}, True),
        ({**PY_TYPED, f"{SITE}/box/__init__.py": "", f"{SITE}/box/__init__.pyi": PY_BOX}, True),
        (
            {**PY_TYPED, f"{SITE}/box/__init__.py": "", f"{SITE}/box-stubs/__init__.pyi": PY_BOX},
            True,
        ),
        (
            {
                **PY_TYPED,
                f"{SITE}/box/__init__.py": "from ._a import *",
                f"{SITE}/box/_a.py": PY_BOX,
            },
            True,
        ),
        (
            {
                **PY_TYPED,
                f"{SITE}/box/__init__.py": "from crate import wrap",
                f"{SITE}/crate.pyi": PY_BOX,
            },
            True,
        ),
        ({**PY_TYPED, f"{SITE}/box/__init__.py": "\ufeff" + PY_BOX.replace("\n", "\r\n")}, True),
        ({**PY_TYPED, f"{SITE}/box/__init__.py": b"\0\xff\0"}, False),
        ({"venv/pyvenv.cfg": "", "venv/Lib/site-packages/box.pyi": PY_BOX}, True),
        ({"mine/conda-meta/history": "", "mine/lib/python3.9/site-packages/box.pyi": PY_BOX}, True),
        ({"api/.venv/pyvenv.cfg": "", f"api/{SITE}/box.pyi": PY_BOX}, True),
        ({f"{SITE}/box.pyi": PY_BOX}, False),
        ({**PY_TYPED, "box.py": "def wrap(item): ..."}, False),
    ],
)
def test_which_python_packages_are_read(project, installed, is_read):
    assert brews(project.write({"app.py": PY_APP, **installed})) == is_read


def test_each_folder_uses_its_own_virtual_environment(project):
    project.write({f"{folder}/{path}": text for folder in "ab" for path, text in PY_TYPED.items()})
    project.write({"a/app.py": PY_APP, "b/app.py": PY_APP, f"b/{SITE}/box/__init__.py": ""})
    assert [edge for edge in project.edges() if "brew" in edge] == ["a/app.py:6 -> a/app.py:3 brew"]


def test_typeshed_fills_in_behind_the_bundled_stubs(project):
    typeshed = f"{SITE}/mypy/typeshed/stdlib"
    project.write(
        {
            **VENV,
            f"{typeshed}/builtins.pyi": (
                "class list[E]:\n  def last(self) -> E: ...\n  def pop(self) -> int: ...\n"
            ),
            f"{typeshed}/heapq.pyi": "def nlargest[T](n, items: list[T]) -> list[T]: ...",
            "app.py": (
                "import heapq\nclass Tea:\n  def brew(self): ...\n"
                "heapq.nlargest(1, [Tea()]).pop().brew()\n[Tea()].last().brew()\n"
            ),
        }
    )
    assert [call.line for call in project.graph.export() if call.target_line == 3] == [4, 5]


@pytest.mark.parametrize(
    ("manifest", "path"),
    [
        (None, "box/index.d.ts"),
        ("{ broken", "box/index.d.ts"),
        ('{"types": "./dist/main.d.ts"}', "box/dist/main.d.ts"),
        ('{"main": "lib/main.js"}', "box/lib/main.d.ts"),
        ('{"main": "lib"}', "box/lib/index.d.ts"),
        ('{"exports": {"require": "./other.js", "import": "./a.mjs"}}', "box/a.d.mts"),
        ('{"exports": {".": {"types@<5": "./other.d.ts", "types": "./a.d.ts"}}}', "box/a.d.ts"),
        ('{"types": "other.d.ts", "typesVersions": {">=4": {"*": ["v4/*"]}}}', "box/v4/other.d.ts"),
        ('{"types": "a.d.ts", "typesVersions": {"<4": {"*": ["other.d.ts"]}}}', "box/a.d.ts"),
        ('{"main": "index.js"}', "@types/box/index.d.ts"),
    ],
)
def test_which_declarations_a_package_names(project, manifest, path):
    project.write({"web/app.ts": TS_APP, f"node_modules/{path}": TS_BOX})
    project.write({"node_modules/box/other.d.ts": TS_UNTYPED, "node_modules/box/index.js": ""})
    assert brews(project.write({"node_modules/box/package.json": manifest} if manifest else {}))


@pytest.mark.parametrize(
    "declarations",
    [
        'export * from "./inner.js"',
        'import inner = require("./inner")\nexport = inner',
        f'declare module "box" {{ {TS_BOX} }}',
        '/// <reference path="ambient.d.ts" />',
        (
            f"declare function b()\ndeclare function b(a)\n"
            f"declare namespace b {{ {TS_BOX} }}\nexport = b"
        ),
        f"declare const b: b.All\n{NAMESPACE}\nexport = b",
        f"{NAMESPACE}\ndeclare const b: b.All\nexport = b",
    ],
)
def test_the_ways_to_declare_a_module(project, declarations):
    project.write({"node_modules/box/inner.d.ts": TS_BOX, "app.ts": TS_APP})
    project.write({"node_modules/box/ambient.d.ts": f'declare module "box" {{ {TS_BOX} }}'})
    assert brews(project.write({"node_modules/box/index.d.ts": declarations}))


@pytest.mark.parametrize(
    ("naming", "is_read"),
    [
        ({"package.json": '{"devDependencies": {"@types/box": "1"}}'}, True),
        ({"tsconfig.json": '{"compilerOptions": {"types": ["box"]}}'}, True),
        ({"env.d.ts": '/// <reference types="box" />'}, True),
        ({}, False),
    ],
)
def test_globals_come_from_the_packages_that_the_project_names(project, naming, is_read):
    declared = f'declare module "m" {{\n  global {{\n{TS_BOX.replace("export ", "")}}}\n}}'
    project.write({"app.ts": TS_APP.replace("import", "//")})
    project.write({"node_modules/@types/box/index.d.ts": declared})
    assert not brews(project)
    assert brews(project.write(naming)) == is_read


def test_interfaces_merge_across_the_compiler_a_package_and_the_project(project):
    library = "node_modules/typescript/lib"
    project.write(
        {
            f"{library}/lib.esnext.full.d.ts": '/// <reference lib="dom" />\n',
            f"{library}/lib.dom.d.ts": (
                "interface Window {}\ndeclare var window: Window\n"
                "interface Array<E> { last(): E; pop(): number }\n"
            ),
            "node_modules/box/index.d.ts": "export interface Box {}\nexport const box: Box",
            "app.ts": (
                'import { box } from "box"\nclass Tea {\n  brew() {} }\n'
                "declare global { interface Window { tea: Tea } }\n"
                'declare module "box" { interface Box { tea: Tea } }\n'
                "window.tea.brew()\nbox.tea.brew();\n"
                "[new Tea()].last().brew();\n[new Tea()].pop().brew()\n"
            ),
        }
    )
    assert [call.line for call in project.graph.export() if call.target_line == 3] == [6, 7, 8, 9]


def test_the_project_adds_to_a_global_namespace_of_a_package(project):
    project.write(
        {
            "node_modules/cy/index.d.ts": (
                '/// <reference path="variables.d.ts" />\n'
                "declare namespace Cy { interface Chain { pass<T>(item: T): T; task(): void } }"
            ),
            "node_modules/cy/variables.d.ts": "declare const Cy: {}\ndeclare const cy: Cy.Chain",
            "own.d.ts": (
                '/// <reference types="cy" />\ndeclare namespace Cy { interface Chain {\n'
                "  brew(): Chain\n  task(name: string): void } }"
            ),
            "app.ts": 'cy.brew().pass(cy)\n  .brew()\ncy.task("a")',
        }
    )
    assert project.edges() == [
        "app.ts:1 -> own.d.ts:3 brew",
        "app.ts:2 -> own.d.ts:3 brew",
        "app.ts:3 -> own.d.ts:4 task",
    ]


def test_a_package_whose_types_say_nothing_loses_nothing(project):
    project.write({"app.ts": 'import { wrap } from "box"\nwrap(1).open().close()'})
    before = project.graph.status().calls
    project.write({"node_modules/box/index.d.ts": TS_UNTYPED})
    assert project.graph.status().calls == before
    assert before["external"] == 3


def test_a_bundled_stub_stays_on_top_of_the_installed_package(project):
    installed = "export function useRef(value): number\nexport function useTea<T>(value: T): T"
    app = (
        'import React, { useRef, useTea } from "react"\nclass Tea {\n  brew() {} }\n'
        "useRef(new Tea()).current.brew()\nuseTea(new Tea()).brew()\nReact.useTea(new Tea()).brew()"
    )
    project.write({"node_modules/react/index.d.ts": installed, "app.ts": app})
    assert [call.line for call in project.graph.export() if call.target_line == 3] == [4, 5, 6]


@posix_only
@pytest.mark.parametrize("is_absolute", [False, True])
def test_pnpm_links_lead_to_each_package_s_own_dependencies(project, is_absolute):
    store = "node_modules/.pnpm"
    project.write(
        {
            "web/package.json": "{}",
            "web/app.ts": TS_APP,
            f"{store}/box@1/node_modules/box/index.d.ts": 'export * from "crate"',
            f"{store}/crate@2/node_modules/crate/index.d.ts": TS_BOX,
            "web/node_modules/crate/index.d.ts": TS_UNTYPED,
        }
    )
    start = project.root if is_absolute else "../.."
    link(project, "web/node_modules/box", f"{start}/{store}/box@1/node_modules/box")
    link(project, f"{store}/box@1/node_modules/crate", "../../crate@2/node_modules/crate")
    assert brews(project)


@posix_only
def test_a_workspace_package_stays_the_project_s_own(project):
    project.write(
        {
            "package.json": '{"workspaces": ["box"]}',
            "box/package.json": '{"name": "box"}',
            "box/index.ts": "export function wrap() {}",
            "app.ts": 'import { wrap } from "box"\nwrap()',
        }
    )
    link(project, "node_modules/box", "../box")
    assert project.edges() == ["app.ts:2 -> box/index.ts:1 wrap"]


def test_a_library_s_symbol_is_never_the_project_s(project):
    subclass = "from box import Box\nclass Tin(Box):\n    def open(self): ...\nBox().open()\n"
    project.write({"app.py": PY_APP, "tin.py": subclass, **PY_TYPED}).graph.index()
    with closing(sqlite3.connect(project.root / ".brevi/index.db")) as index:
        names = {name for (name,) in index.execute("SELECT name FROM symbols")}
        query = "SELECT count(*) FROM {} WHERE target NOT IN (SELECT id FROM symbols)"
        assert [index.execute(query.format(t)).fetchone() for t in ("edges", "used")] == [(0,)] * 2
    assert names.isdisjoint({"Box", "wrap", "box"})
    assert project.graph.status().calls["unresolved"] == 0


def test_frameworks_match_the_same_names_with_their_package_installed(project):
    project.write(
        {
            "api.py": (
                "from fastapi import APIRouter, FastAPI\nrouter = APIRouter(prefix='/teas')\n"
                "@router.post('/new')\ndef add(): ...\nFastAPI().include_router(router)\n"
            ),
            "web.ts": 'import express from "express"\nexpress().get("/pies", function list() {})',
            "test_a.py": "import pytest\n@pytest.fixture\ndef tea(): ...\ndef test_a(tea): ...\n",
        }
    )
    before = project.brevi("routes").out, project.graph.references()
    project.write(
        {
            **VENV,
            f"{SITE}/fastapi.pyi": "from starlette import Router as APIRouter, Router as FastAPI",
            f"{SITE}/starlette.pyi": "class Router:\n  def post(self, path): ...",
            f"{SITE}/pytest.pyi": "from _pytest import fixture",
            f"{SITE}/_pytest.pyi": "def fixture(function): ...",
            "node_modules/@types/express/index.d.ts": (
                "declare function e(): { get(...all): void }\nexport = e"
            ),
        }
    )
    assert len(project.graph.status().environment) == 2
    assert (project.brevi("routes").out, project.graph.references()) == before
    assert "GET /pies" in before[0]


# The environment is an input


def test_status_names_the_environment(project):
    project.write({"app.py": PY_APP})
    assert "dependencies" not in project.brevi("status").out
    project.write({**PY_TYPED, "node_modules/box/index.d.ts": ""})
    assert f"dependencies' types: {SITE}, node_modules\n" in project.brevi("status").out


def test_a_setting_turns_it_off_and_a_project_cannot_turn_it_on(project, entries):
    assert brews(project.write({"app.py": PY_APP, **PY_TYPED}))
    assert not brews(project.write({"brevi.toml": "[graph]\ndependencies = false"}))
    assert project.graph.status().environment == ()
    assert brews(project.write({"brevi.toml": "[graph]\ndependencies = true"}))
    (entries.parent.parent / "brevi.toml").write_text("[graph]\ndependencies = false")
    assert not brews(project)


def test_only_the_user_can_name_an_environment_elsewhere(project, tmp_path, monkeypatch):
    elsewhere = Project(tmp_path / "elsewhere").write(PY_TYPED).root
    monkeypatch.setenv("VIRTUAL_ENV", str(elsewhere / ".venv"))
    assert not brews(project.write({"app.py": PY_APP}))
    with pytest.raises(BreviError, match="cannot be set by a project"):
        brews(project.write({"brevi.toml": "[graph]\nvirtualenv = '../elsewhere/.venv'"}))
    monkeypatch.setenv("BREVI_VIRTUALENV", "../elsewhere/.venv")
    assert brews(project.write({"brevi.toml": ""}))
    monkeypatch.setenv("BREVI_VIRTUALENV", "../elsewhere")
    with pytest.raises(BreviError, match="is no virtual environment"):
        brews(project)


@pytest.mark.parametrize("seed", range(3))
def test_a_sync_equals_a_cold_build_as_packages_come_and_go(project, tmp_path, seed):
    versions = {
        "app.py": [PY_APP, PY_APP + "wrap(Tea())\n"],
        "app.ts": [TS_APP, TS_APP + "wrap(new Tea())\n"],
        ".venv/pyvenv.cfg": ["", "", None],
        f"{SITE}/box/py.typed": ["", "", None],
        f"{SITE}/box/__init__.py": [PY_BOX, "def wrap(item): ...", None],
        f"{SITE}/box-stubs/__init__.pyi": [PY_BOX, "", None],
        "node_modules/box/package.json": ['{"types": "other.d.ts"}', "{}", None],
        "node_modules/box/index.d.ts": [TS_BOX, TS_UNTYPED, None],
        "node_modules/box/other.d.ts": [TS_BOX, TS_UNTYPED, None],
    }
    chance, seen = random.Random(seed), set()
    project.write({path: texts[0] for path, texts in versions.items()})
    with closing(LongLivedGraph(project.root)) as server:
        for step in range(16):
            path = chance.choice(list(versions))
            if (text := chance.choice(versions[path])) is None:
                (project.root / path).unlink(missing_ok=True)
            else:
                project.write({path: text})
            if chance.random() < 0.3:
                project.graph.index()
            copy = shutil.copytree(project.root, tmp_path / str(step))
            seen.add(tuple(server.export()))
            Project(copy).graph.index(full=True)
            assert project.rows() == Project(copy).rows()
    assert len(seen) > 1


def test_only_a_change_to_what_was_read_is_work(project, monkeypatch):
    monkeypatch.setattr(scan, "_CLOCK_TICK_NS", 0)
    project.write({"app.py": PY_APP, **PY_TYPED, f"{SITE}/big/__init__.pyi": ""}).graph.index()
    project.write({**PY_TYPED, f"{SITE}/big/a.pyi": "", f"{SITE}/box/__pycache__/a.pyc": ""})
    assert project.graph.index().synced["resolved"] == 0
    project.write({f"{SITE}/box/__init__.py": ""})
    assert project.graph.index().synced == {"parsed": 0, "resolved": 1, "removed": 0}


def test_rename_checks_its_edits_with_the_packages_too(project):
    project.write({"app.py": PY_APP, **PY_TYPED})
    renamed = project.brevi("rename", "Tea.brew", "steep")
    assert (renamed.code, "+wrap(Tea()).open().steep()" in renamed.out) == (0, True)


# A cloned repository is untrusted


@posix_only
@pytest.mark.parametrize(
    ("committed", "links"),
    [
        ({}, {"node_modules": "../outside/node_modules", ".venv": "../outside/.venv"}),
        (
            VENV,
            {
                "node_modules/box": "../../outside/node_modules/box",
                ".venv/lib": "../../outside/.venv/lib",
            },
        ),
        (
            VENV,
            {
                "node_modules/box/index.d.ts": "{outside}/node_modules/box/index.d.ts",
                f"{SITE}/box": f"{{outside}}/{SITE}/box",
            },
        ),
        (
            {"private/index.d.ts": TS_BOX, ".gitignore": "private"},
            {"node_modules/box": "../private"},
        ),
        ({}, {"node_modules/box": "loop", "node_modules/loop": "box"}),
        ({}, {"node_modules/up": "..", "node_modules/box": "up/../outside/node_modules/box"}),
        ({"node_modules/box/package.json": '{"types": "../../../outside/node_modules/box"}'}, {}),
        ({"node_modules/box/package.json": '{"types": "{outside}/node_modules/box"}'}, {}),
        ({"node_modules/box/index.d.ts": 'export * from "../../../outside/node_modules/box"'}, {}),
        (
            {"node_modules/box/index.d.ts": '/// <reference path="{outside}/node_modules/box" />'},
            {},
        ),
        (
            {".venv/pyvenv.cfg": "home = {outside}/.venv", f"{SITE}/a.pth": f"{{outside}}/{SITE}"},
            {},
        ),
    ],
)
def test_nothing_outside_the_installations_is_read(
    project, tmp_path, monkeypatch, committed, links
):
    outside = Project(tmp_path / "outside").root
    Project(outside).write({**PY_TYPED, "node_modules/box/index.d.ts": TS_BOX})
    project.write({"app.py": PY_APP, "app.ts": TS_APP})
    project.write({p: text.replace("{outside}", str(outside)) for p, text in committed.items()})
    for path, target in links.items():
        link(project, path, target.replace("{outside}", str(outside)))
    looked_at = []
    for name in ("read_file", "list_folder"):

        def spy(root, location, real=getattr(files, name)):  # noqa: B008
            looked_at.append((root / location).resolve())
            return real(root, location)

        monkeypatch.setattr(files, name, spy)
    assert not brews(project)
    allowed = [project.root / "node_modules", project.root / SITE]
    assert all(any(path.is_relative_to(each) for each in allowed) for path in looked_at)


@posix_only
def test_a_pipe_in_a_package_is_not_waited_for(project):
    project.write({"app.ts": TS_APP, "node_modules/box/index.d.ts": TS_BOX})
    os.mkfifo(project.root / "node_modules/box/package.json")
    assert brews(project)


# The cache


@pytest.fixture
def parsed(monkeypatch):
    """The path of each installed file that is parsed."""
    paths, parse = [], cache._declarations
    monkeypatch.setattr(cache, "_declarations", lambda p, data: paths.append(p) or parse(p, data))
    return paths


def test_only_what_an_import_reaches_is_parsed_and_only_once(project, tmp_path, parsed):
    unused = {f"{SITE}/box/unused.py": "", f"{SITE}/other.pyi": ""}
    assert brews(project.write({"app.py": PY_APP, **PY_TYPED, **unused}))
    moved = {path.replace(".venv", "env"): text for path, text in PY_TYPED.items()}
    assert brews(Project(tmp_path / "second").write({"app.py": PY_APP, **moved}))
    assert parsed == [f"<installed>/{SITE}/box/__init__.py"]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-5], lambda b: b[:40] + b"?" + b[41:]]
)
def test_a_damaged_entry_is_made_again(project, entries, damage):
    project.write({"app.py": PY_APP, **PY_TYPED}).graph.index()
    (entry,) = entries.iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    project.graph.index(full=True)
    assert brews(project)
    assert entry.read_bytes() == whole


def test_a_cache_that_cannot_be_written_changes_no_answer(project, entries):
    entries.parent.mkdir(parents=True)
    entries.write_text("not a folder")
    assert brews(project.write({"app.py": PY_APP, **PY_TYPED}))


def test_another_version_of_brevi_shares_no_entry(entries, parsed):
    for version in (1, 2, 1):
        cache.FactCache(entries, version).facts("a.pyi", b"")
    assert len(parsed) == 2


def test_builds_that_share_a_small_cache_agree_and_keep_it_small(entries, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2000)

    def build(_):
        own = cache.FactCache(entries, 1)
        facts = [own.facts("a.pyi", f"class C{n}: ...".encode()) for n in range(60)]
        return [each.declarations[1].name for each in facts]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(build, range(3))) == [[f"C{n}" for n in range(60)]] * 3
    cache.FactCache(entries, 1).facts("a.pyi", b"")
    assert 0 < sum(file.stat().st_size for file in entries.iterdir()) <= 2000
