"""What holds of resolution in any project, tried on the cases and on damaged copies of them."""

import random
import re
import sys
from unittest.mock import Mock

import pytest

import brevi
import cases
from brevi.graph.changes import changed_keys
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import LANGUAGES, extract, is_manifest, language_of
from brevi.graph.reads import overlaps
from brevi.graph.resolve import Resolver
from brevi.graph.sections import merge

every_case = pytest.mark.parametrize("case", cases.ALL, ids=cases.name)


def resolve_all(files, extracted=None):
    extracted = extracted or cases.extract(files)
    resolver = Resolver(cases.project(files, extracted))
    return {path: resolver.resolve(path) for path in extracted}


def calls(path, text):
    """The (line, target's name) of each call in a project of one file."""
    extracted = cases.extract({path: text})
    names = {each.id: each.name for each in extracted[path].declarations}
    edges = resolve_all({path: text}, extracted)[path].edges
    return {(edge.line, names[edge.target]) for edge in edges if edge.kind == EdgeKind.CALLS}


@every_case
def test_answers_do_not_depend_on_what_was_resolved_before(case):
    files = cases.read(case)
    extracted = cases.extract(files)
    project = cases.project(files, extracted)
    alone = {path: Resolver(project).resolve(path) for path in extracted}
    order = list(extracted) * 2
    random.Random(case.name).shuffle(order)
    resolver = Resolver(project)
    for path in order:
        assert resolver.resolve(path) == alone[path]


@every_case
def test_moving_lines_changes_nothing_for_other_files(case):
    for path, text in cases.read(case).items():
        if language_of(path):
            moved = extract(path, b"\n\n" + text.encode())
            assert changed_keys(extract(path, text.encode()), moved) == set()


@every_case
def test_a_file_resolved_by_sections_equals_the_file_resolved_whole(case):
    files = cases.read(case)
    extracted = cases.extract(files)
    resolver = Resolver(cases.project(files, extracted), True)
    merged = {path: merge(resolver.resolve_sections(path)) for path in extracted}
    assert merged == resolve_all(files, extracted)


def check_an_edit(files, path, edited):
    """Check what is kept across an edit. Return whether another file's answer changed."""
    current, after = cases.extract(files), cases.extract(edited)
    keys = changed_keys(current.get(path), after.get(path))
    project = cases.project(files, current)
    providers = Mock(side_effect=project.providers)
    resolver = Resolver(project._replace(providers=providers), True)
    kept = {other: resolver.resolve_sections(other) for other in current if other != path}
    expected = resolve_all(edited, after)
    changed = [other for other in kept if merge(kept[other]) != expected[other]]
    for other in changed:
        assert overlaps(merge(kept[other]).reads, keys), other
    if path in current and path in after and current[path].language == after[path].language:
        current[path] = after[path]
        providers.side_effect = cases.project(edited, after).providers
        resolver.invalidate([path], keys)
        for other, sections in kept.items():
            known = [each if each.survives(keys) else each.sites for each in sections]
            assert merge(resolver.resolve_sections(other, known)) == expected[other], other
        assert resolver.resolve(path) == expected[path]
    return bool(changed)


def test_an_edit_invalidates_every_answer_that_it_changes():
    projects = [files for files in map(cases.read, cases.ALL) if len(cases.extract(files)) > 1]
    chance, examples, reached = random.Random(1), 150, 0
    for _ in range(examples):
        files = chance.choice(projects)
        path, edited = cases.edit_used_declaration(files, chance)
        if chance.random() < 0.15:
            edited = cases.edit(files, path, chance)
        if language_of(path) and not is_manifest(path):
            reached += check_an_edit(files, path, edited) | check_an_edit(edited, path, files)
    assert reached > examples / 2, "most edits must change another file's answer"


def test_an_edit_reaches_only_the_files_that_read_what_it_changed():
    library = "class A: ...\ndef make():\n    log(1)\n    return A()\ndef other(): ...\n"
    files = {
        "library.py": library,
        "makes.py": "from library import make\nmake().run()\n",
        "others.py": "from library import other\nother()\n",
    }
    answers = resolve_all(files)

    def stale(text):
        keys = changed_keys(*(extract("library.py", each.encode()) for each in (library, text)))
        return [path for path in ("makes.py", "others.py") if overlaps(answers[path].reads, keys)]

    assert stale(library.replace("log(1)", "log(2); print()")) == []
    assert stale(library + "def added(): ...\n") == []
    assert stale(library.replace("return A()", "return 1")) == ["makes.py"]
    assert stale(library.replace("A: ...", "A:\n    def run(self): ...")) == ["makes.py"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_files_as_people_save_them_give_the_same_edges(project, language, encoding):
    files = cases.read(cases.FOLDER / language / "basics.txtar")
    clean = project.write(files).edges()
    name = clean[0].split()[-1] if language not in ("python", "php") else "total"
    saved = {
        path: re.sub(rf"\b{name}\b", name + "é", text).replace("\n", "\r\n").encode(encoding)
        for path, text in files.items()
    }
    assert project.write(saved).edges() == [re.sub(f" {name}$", f" {name}é", e) for e in clean]


PROGRAMS = {
    "a.rs": "enum A {{}} impl A {{\nfn m(self) -> A {{}}\nfn f(this: A) {{\n"
    " let x = {};\n this.m(); }} }}\n",
    "a.swift": "class A {{\n func m() -> A {{}}\n func f(this: A) {{\n  let x = {}\n  m() }} }}\n",
    "A.kt": "class A {{\n fun m() = this\n fun f(a: Int) {{\n  val x = {}\n  m() }}\n}}\n",
    "a.rb": "class A\n def m() = self\n def f(a)\n  x = {}\n  m\n end\nend\n",
    "a.py": "class A:\n def m(self): return self\n def f(self, a):\n  x = {}\n  self.m()\n",
    "a.ts": "class A {{\n m() {{ return this }}\n f(a) {{\n  let x = {}\n  this.m() }} }}\n",
    "A.cs": "class A {{\n A m() {{}}\n void f(int a) {{\n  var x = {};\n  m(); }} }}\n",
    "A.java": "class A {{\n A m() {{}}\n void f(int a) {{\n  var x = {};\n  m(); }} }}\n",
    "a.go": "package a; type A int\nfunc (A) m() A\nfunc (this A) f() {{\n x := {}\n this.m() }}\n",
}


@pytest.mark.parametrize("path", PROGRAMS)
@pytest.mark.parametrize(
    "deep", [" + ".join("a" * 5000), "(" * 5000 + "a" + ")" * 5000], ids=["sum", "brackets"]
)
def test_an_expression_that_is_too_deep_costs_only_itself(path, deep):
    text = PROGRAMS[path].format(deep)
    limit = sys.getrecursionlimit()
    assert calls(path, text) == {(5, "m")}
    assert [problem.line for problem in extract(path, text.encode()).problems] == [4]
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("path", PROGRAMS)
def test_a_chain_of_a_thousand_calls_resolves_to_its_end(path):
    this = "self" if path.endswith((".py", ".rb")) else "this"
    text = PROGRAMS[path].format(f"({this}" + ".\n   m()" * 1000 + ")")
    assert calls(path, text) == {(line, "m") for line in range(5, 1006)}


def test_blocks_nested_deeper_than_python_allows_cost_only_themselves():
    nest = "".join(" " * depth + "if x:\n" for depth in range(600)) + " " * 600 + "pass\n"
    text = f"def m(): ...\n{nest}m()\n"
    assert calls("a.py", text) == {(603, "m")}
    assert len(extract("a.py", text.encode()).problems) == 1


@pytest.mark.parametrize(
    ("path", "text", "signature", "doc"),
    [
        ("a.py", 'def f(a="#",  # one\n      b): "Adds."\n', 'def f(a="#", b)', "Adds."),
        ("a.go", "package a\n//go:generate x\nfunc f(a, // one\n b T) {}", "func f(a, b T)", ""),
        ("a.go", "package a\n// f adds.\n//go:noinline\nfunc f() {}", "func f()", "f adds."),
        ("a.ts", "// eslint-disable-next-line\nfunction f() {}", "function f()", ""),
        ("A.java", "/** <p>A {@code f}. */\nclass f {}", "class f", "A f."),
        ("A.java", "/** Adds. */\n// A note.\nclass f {}", "class f", "Adds."),
        ("a.ts", "/**\n * @template T\n */\nfunction f() {}", "function f()", ""),
        ("a.ts", "/* Licence. */\n// Adds.\nfunction f() {}", "function f()", "Adds."),
        ("A.java", "/** {@inheritDoc} */\nclass f {}", "class f", ""),
    ],
)
def test_signatures_and_doc_lines_leave_out_comments_and_markup(path, text, signature, doc):
    (symbol,) = [each for each in extract(path, text.encode()).declarations if each.name == "f"]
    assert (symbol.signature, symbol.doc) == (signature, doc)


def test_a_long_chain_of_definitions_is_followed_into_other_files_in_a_small_sync(project):
    chain = "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(1000))
    files = {"end.py": "class A:\n def m(self): ...\n", "main.py": ""}
    project.write({**files, "chain.py": f"from end import A as f1000\n{chain}"})
    brevi.Graph(project.root).index()
    project.write({"main.py": "from chain import f0\nf0().m()\n"})
    assert [call.file for call in brevi.Graph(project.root).callers("m").calls] == ["main.py"]


@pytest.mark.parametrize(
    ("path", "link", "end"),
    [
        ("a.py", "t{} = t{}", "class A:\n def m(self): ...\nt20000 = A()\ndef f(): t0.m()"),
        ("a.ts", "type T{} = T{}", "class T20000 { m() {} }\nfunction f(t: T0) { t.m() }"),
    ],
    ids=["python", "typescript"],
)
def test_a_long_chain_of_aliases_is_followed_to_its_end(path, link, end):
    text = "".join(link.format(n, n + 1) + "\n" for n in range(20_000)) + end
    assert {name for _, name in calls(path, text)} == {"m"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.py",
            "if OLD:\n class A:\n  def m(self): ...\nelse:\n A = A\nclass B(A): ...\nA().m()",
        ),
        (
            "a.ts",
            "class A { m() {} }\ntype X = A | Y\ntype Y = X | null\nfunction f(x: X<A>) { x.m() }",
        ),
    ],
    ids=["python", "typescript"],
)
def test_a_definition_that_is_one_of_its_own_options_has_the_others(path, text):
    assert {name for _, name in calls(path, text)} == {"m"}


def test_a_type_parameter_may_have_the_name_of_its_type():
    text = "package a\ntype L[T any] struct{}\nfunc g() {}\nfunc (l *L[L]) f() { l.m(); g() }"
    assert calls("a.go", text) == {(4, "g")}
