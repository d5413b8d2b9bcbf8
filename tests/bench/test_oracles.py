"""Each compiler on a small project: a method, its override, a constructor, a callback."""

import os
import shutil

import pytest

from brevi.bench.graph import oracles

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


def test_a_missing_compiler_is_named(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    outcome = project.write(PROJECTS["go"]).brevi("bench", "graph", "oracle", ".")
    assert (outcome.code, outcome.out) == (1, "")
    assert "go, which this oracle needs, is not on PATH" in outcome.err
