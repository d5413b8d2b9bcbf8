"""Each compiler on a small project: a method, its override, a constructor, a callback."""

import os
import re
import shutil

import pytest

from brevi.bench.graph import oracles
from brevi.bench.graph.oracles.c import flags
from brevi.bench.processes import RunError
from support import Project, require_git

PROJECTS = {
    "python": {
        "a.py": """class A:
    def __init__(self): ...
    def run(self): ...
class B(A):
    def run(self): ...
def use(a: A, then):
    a.run()
    A()
    then()
    print("é", a.missing.run())
"""
    },
    "typescript": {
        "a.ts": """export class A {
  constructor() {}
  run() {} }
class B extends A {
  run() {} }
function use(a: A, then: () => void) {
  a.run()
  new A()
  then()
  console.log("é", (a as any).run()) }
"""
    },
    "java": {
        "a/A.java": """package a; class A {
  A() {}
  void run() {} }
class B extends A {
  void run() {} }
class C { void use(A a, Missing missing) {
  a.run();
  new A();

  System.out.println("é" + missing.run()); } }
"""
    },
    "go": {
        "go.mod": "module example.com/a\n",
        "a.go": """package a
type A interface {
  run() }
type B struct{}
func (B) run() {}
func use(a A, then func(), missing Missing) {
  a.run()

  then()
  println("é", missing.run()) }
""",
    },
}
COMPILERS = {"python": "git", "typescript": "npm", "java": "javac", "go": "go"}


@pytest.mark.skipif(not os.environ.get("ASK_COMPILERS"), reason="installs or starts a compiler")
@pytest.mark.parametrize("language", PROJECTS)
def test_the_compiler_tells_each_kind_of_call_apart(project, language):
    if not shutil.which(COMPILERS[language]):
        pytest.skip(f"needs {COMPILERS[language]}")
    sites = oracles.ask(language, project.write(PROJECTS[language]).root)
    found = {
        (site.line, site.status, *sorted({to.line for to in (*site.targets, *site.overrides)}))
        for site in sites
    }
    assert found == {
        (7, "internal", 3, 5),
        *([] if language == "go" else [(8, "internal", 1, 2)]),
        *([] if language == "java" else [(9, "indirect", 6)]),
        (10, "external"),
        (10, "unknown"),
    }
    assert re.match(r"\w+ \d+", oracles.compiler(language))


@pytest.mark.skipif(not os.environ.get("ASK_COMPILERS"), reason="installs or starts a compiler")
@pytest.mark.parametrize(
    ("language", "main", "status"),
    [
        ("python", "", "unknown"),
        ("typescript", "src/tax.ts", "internal"),
        ("typescript", "dist/tax.js", "unknown"),
    ],
)
def test_an_import_from_another_package_of_a_monorepo_is_never_a_dependency(
    project, language, main, status
):
    if not shutil.which(COMPILERS[language]):
        pytest.skip(f"no {COMPILERS[language]}")
    project.write(
        {
            "libs/one/src/one/__init__.py": "def tax(): ...\n",
            "app/main.py": "from one import tax\ntax()\n",
            "libs/one/package.json": f'{{"name": "@shop/one", "main": "{main}"}}',
            "libs/one/src/tax.ts": "export function tax() {}\n",
            "app/main.ts": 'import { tax } from "@shop/one"\ntax()\n',
        }
    )
    assert [site.status for site in oracles.ask(language, project.root)] == [status]


@pytest.mark.skipif(not os.environ.get("ASK_COMPILERS"), reason="installs or starts a compiler")
def test_python_is_judged_under_any_path_and_never_by_a_file_that_is_not_read(tmp_path):
    files = {
        "whole.py": "def f(): ...\n",
        "broken.py": "def g(): ...\ndef h(:\n",
        "[id]@1/use.py": "from whole import f\nfrom broken import g\nf()\ng()\n",
    }
    sites = oracles.ask("python", Project(tmp_path / "é c++ (1), 5%").write(files).root)
    assert [(site.name, site.status) for site in sites] == [("f", "internal"), ("g", "unknown")]


@pytest.mark.parametrize("command", [["oracle"], ["accuracy", "--arm=brevi"]])
@pytest.mark.parametrize(
    ("file", "program"),
    [
        *[("a.go", "go"), ("a.js", "node"), ("A.java", "java"), ("a.kt", "kotlinc")],
        *[("a.cs", "dotnet"), ("a.rs", "rust"), ("a.c", "llvm-config"), ("a.cpp", "llvm-config")],
    ],
)
def test_a_missing_compiler_is_named(project, monkeypatch, command, file, program):
    monkeypatch.setenv("PATH", "")
    outcome = project.write({file: ""}).brevi("bench", "graph", *command, ".")
    assert (outcome.code, "|" in outcome.out) == (1, False)
    assert re.search(
        rf": {program}[\w-]*, which this oracle needs, is not on PATH$", outcome.err.strip()
    )


@pytest.mark.parametrize("has_git", [True, False])
def test_what_is_ignored_or_installed_is_not_judged(project, has_git):
    require_git()
    own = ["a.js", "lib/é.js"]
    project.write({".gitignore": "dist/\n", "lib/.gitignore": "*.min.js\n", own[0]: ""})
    if has_git:
        project.commit()
    others = ["dist/a.js", "lib/a.min.js", "lib/node_modules/a.js", "env/pyvenv.cfg", "env/b/a.js"]
    project.write(dict.fromkeys([*own, *others], ""))
    assert oracles.sources(project.root, [".js"]) == own


@pytest.mark.parametrize("text", ['[{"file":', '[{"file": "a.c"}]', '{"a": 1}', "1"])
def test_a_damaged_compilation_database_is_named(project, text):
    with pytest.raises(RunError, match=r"compile_commands\.json: not a compilation database"):
        flags.recorded(project.write({"compile_commands.json": text}).root)
