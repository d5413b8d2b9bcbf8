"""Wide declarations cost the resolver and the questions work in proportion to their size."""

import sys

import pytest

from brevi.graph.resolve import evaluator
from support import Project

pytestmark = pytest.mark.skipif(
    not evaluator.__file__.endswith(".py"), reason="compiled calls cannot be counted"
)


def switch(numbers):
    types = [f'interface I{n} {{ kind: "k{n}"; m(): void }}' for n in numbers]
    union = " | ".join(f"I{n}" for n in numbers)
    cases = [f'case "k{n}": u.m(); break;' for n in numbers[1:]]
    body = [f"function f(u: {union}) {{ switch (u.kind) {{", *cases, "default: u.m() } }"]
    return {"a.ts": "\n".join(types + body)}


def interfaces(numbers):
    types = [
        f"type I{n} interface {{ Close(); M{n}() }}\ntype T{n} struct{{}}\n"
        f"func (T{n}) Close() {{}}\nfunc (T{n}) M{n}() {{}}\nfunc f{n}(i I{n}) {{ i.M{n}() }}"
        for n in numbers
    ]
    return {"go.mod": "module m\n", "a.go": "\n".join(["package m", *types])}


def visitor(numbers):
    types = [f"class T{n} {{ void accept(V v) {{ v.visit(this); }} }}" for n in numbers]
    methods = [f"void visit(T{n} t);" for n in numbers]
    overrides = [f"public void visit(T{n} t) {{}}" for n in numbers]
    declared = ["interface V {", *methods, "}", "class W implements V {", *overrides, "}"]
    return {"V.java": "\n".join(types + declared)}


def work(folder, files):
    """Count the evaluations of memoised methods, which a clock on a busy machine would not show."""
    project, calls = Project(folder).write(files), []
    sys.setprofile(lambda frame, event, _: frame.f_code.co_name == "recall" and calls.append(event))
    try:
        project.graph.index()
    finally:
        sys.setprofile(None)
    return len(calls), len({call.target_line for call in project.graph.export()})


@pytest.mark.parametrize("files", [switch, interfaces, visitor])
def test_ten_times_the_size_is_at_most_twelve_times_the_work(files, tmp_path):
    small, _ = work(tmp_path / "small", files(range(20)))
    large, targets = work(tmp_path / "large", files(range(200)))
    assert targets == 200
    assert 0 < large <= 12 * small


def overrides(numbers):
    classes = [
        f"class C{n}(B):\n  def run(self): helper(super().run())\n"
        f"def g{n}(b: B): b.run()\nv{n} = g{n}(B())"
        for n in numbers
    ]
    base = "class B:\n  def run(self): pass\ndef other(): pass\ndef helper(): pass"
    command = "import click\n@click.command()\ndef main(): g0(B())"
    return {"a.py": "\n".join([base, command, *classes])}


def namesakes(numbers):
    return {f"app{n}/jobs.py": "def run(job): job.run()\nclass A:\n  run = 1" for n in numbers}


QUESTIONS = {
    "refs": (overrides, lambda graph: graph.refs("B.run")),
    "impact": (overrides, lambda graph: graph.impact("B.run")),
    "entry points": (overrides, lambda graph: graph.impact("helper").entry_points[0]),
    "path": (overrides, lambda graph: graph.path("other", "B.run")),
    "rename": (overrides, lambda graph: graph.rename("B.run", "go")),
    "map": (overrides, lambda graph: graph.map(budget=None)),
    "unused": (namesakes, lambda graph: graph.unused()),
    "view": (namesakes, lambda graph: graph.view()),
}


@pytest.mark.parametrize(("files", "question"), QUESTIONS.values(), ids=QUESTIONS)
def test_a_question_on_ten_times_the_size_makes_at_most_twelve_times_the_calls(
    files, question, tmp_path
):
    def calls(size):
        graph, events = Project(tmp_path / str(size)).write(files(range(size))).graph, []
        graph.index()
        sys.setprofile(lambda _frame, event, _: events.append(event))
        try:
            question(graph)
        finally:
            sys.setprofile(None)
        return len(events)

    calls(1)  # This pays for the imports.
    assert calls(200) <= 12 * calls(20)
