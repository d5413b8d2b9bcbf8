"""What holds of every language's folder."""

import ast
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cases
import hatch_build
from brevi.graph import languages
from brevi.graph.conventions import imports, loading, testing
from brevi.graph.languages.lowering import FRAMEWORK_FAILED
from brevi.graph.resolve import Resolver
from support import CHECKOUT

FOLDER = Path(languages.__file__).parent
every_language = pytest.mark.parametrize("language", languages.LANGUAGES)


@every_language
def test_it_has_cases_a_page_and_conventions(language):
    assert (cases.FOLDER / language / "basics.txtar").exists()
    assert (CHECKOUT / f"docs/languages/{language}.md").exists()
    for table in (testing._TESTING, loading._LOADING, imports._READERS):
        assert language in table


@pytest.mark.parametrize(
    ("path", "text", "grammars"),
    [("a.py", "f()", ["python"]), ("A.java", "class A {}", ["java"]), ("a.h", "int f();", ["c"])],
)
def test_only_the_grammars_of_the_files_at_hand_are_loaded(project, path, text, grammars):
    script = (
        "import sys, brevi; from brevi.graph.sync.executors import InlineExecutor as E;"
        "brevi.Graph(executor=E()).index(); print(*sys.modules)"
    )
    project.write({path: text})
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=project.root, text=True)
    assert re.findall(r"\btree_sitter_(\w+)(?= |$)", loaded) == grammars


def test_plain_code_extends_only_what_is_compiled_to_allow_it(monkeypatch):
    monkeypatch.chdir(CHECKOUT / "src")
    compiled = {Path(file) for files, _ in hatch_build.libraries() for file in files}
    modules = {
        ".".join(file.with_suffix("").parts).removesuffix(".__init__"): file
        for file in Path("brevi/graph").rglob("*.py")
    }
    extended = {
        base
        for name, file in modules.items()
        if file not in compiled
        for cls in vars(import_module(name)).values()
        if isinstance(cls, type) and cls.__module__ == name
        for base in cls.__mro__
        if modules.get(base.__module__) in compiled
    }
    assert extended
    for base in extended:
        source = modules[base.__module__].read_text("utf-8")
        assert f"subclasses=True)\nclass {base.__name__}" in source, base


@settings(max_examples=300)
@given(st.sampled_from(cases.ALL), st.randoms(use_true_random=True))
def test_no_damage_to_a_file_stops_the_resolver(case, chance):
    files = cases.read(case)
    path = chance.choice(sorted(filter(languages.holds_code, files)))
    words = re.findall(r"\w+|\W", files[path]) or [""]
    for _ in range(3):
        words[chance.randrange(len(words))] = chance.choice(["", chance.choice(words)])
    files[path] = "".join(words)
    extracted = cases.extract(files)
    problems = [each for facts in extracted.values() for each in facts.problems]
    assert not [each for each in problems if FRAMEWORK_FAILED in each.message]
    ids = {each.id for facts in extracted.values() for each in facts.declarations}
    resolver = Resolver(cases.project(files, extracted))
    assert all(edge.target in ids for name in extracted for edge in resolver.resolve(name).edges)


@every_language
def test_no_opcode_is_written_as_a_string(language):
    """Mypy rejects `name == "index"`, but not `name in ("index", ops.KEY)`."""
    for file in (FOLDER / language).glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Compare):
                items = [ast.unparse(each) for each in getattr(node.comparators[0], "elts", ())]
                if any(each.startswith("ops.") for each in items):
                    assert not any(each.startswith("'") for each in items), (file, node.lineno)
