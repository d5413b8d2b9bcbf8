"""Flow across edits, at its limits, and in the answers. Its rules are in the cases."""

import random
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import closing

import pytest

import brevi
import cases
from brevi.graph.api import LongLivedGraph
from brevi.graph.flow import region
from brevi.graph.flow.heap import MOST_OBJECTS
from brevi.graph.flow.targets import MOST_OVERRIDES, MOST_TARGETS
from brevi.graph.resolve import Resolver
from brevi.graph.sync import dispatcher, flow_workers
from support import Project

MODULES = 5
# Without these, a region would soon grow to the whole project, which hides its mistakes.
BYSTANDERS = {f"idle/m{n}.py": f"def f{n}(x): x.run()\n" for n in range(50)}

MILL = {
    "parts.py": (
        "class Stone:\n    def turn(self): ...\n"
        "class Wheel:\n    def turn(self): ...\n"
        "def sift(): ...\n"
    ),
    "work.py": "def spin(part):\n    part.turn()\ndef each(action):\n    action()\n",
    "main.py": "import parts, work\nwork.spin(parts.Stone())\nwork.each(parts.sift)\n",
}


def flow_edges(project):
    return [(e.file, e.line, e.target_line) for e in project.graph.export() if "flow" in e.evidence]


def statement(chance):
    """A line that moves a value between random modules. Most lines close some cycle."""
    there = f"m{chance.randrange(MODULES)}"
    value = chance.choice(["x", "x", "x.held", f"{there}.C()", f"{there}.C", f"{there}.f", "[x]"])
    return chance.choice(
        [
            f"{there}.f({value})",
            f"{there}.g({value})",
            f"{there}.g({value}).run(x)",
            f"{there}.ITEMS.append({value})",
            f"for y in {there}.ITEMS: y.run(y)",
            f"x.held = {value}",
            f"x.run({value})",
            f"x({value})",
            f"x[0].run(lambda z: z.run({value}))",
            f"if x: return {value}",
            *["pass"] * 8,
        ]
    )


def module(number, chance):
    def body(indent):
        return "".join(f"{indent}{statement(chance)}\n" for _ in range(3))

    bases = chance.sample([f"m{n}.C" for n in range(number)], min(number, chance.randrange(3)))
    return (
        f"import {', '.join(f'm{n}' for n in range(MODULES))}\nITEMS = []\n"
        f"class C({', '.join(bases)}):\n"
        f"    def {chance.choice(['run', 'run', 'walk'])}(self, x):\n{body(' ' * 8)}"
        f"        self.run(self)\n"
        f"def f(x):\n{body('    ')}def g(x):\n{body('    ')}"
    )


def random_project(chance):
    files = {f"m{n}.py": module(n, chance) for n in range(MODULES)}
    return files | {"test_m.py": module(MODULES, chance)}


@pytest.mark.parametrize("seed", range(3))
def test_a_sync_equals_a_cold_build_whatever_an_edit_adds_or_takes_away(tmp_path, seed):
    chance = random.Random(seed)
    files = random_project(chance)
    synced, cold = (Project(tmp_path / name).write(files | BYSTANDERS) for name in ("a", "b"))
    synced.graph.index()
    answers = set()
    with closing(LongLivedGraph(synced.root)) as graph:
        for _ in range(12):
            path = chance.choice(sorted(files))
            lines, other = files[path].split("\n"), random_project(chance)[path].split("\n")
            for at in chance.sample(range(2, len(lines)), chance.choice([1, 4, 8])):
                lines[at] = other[at]
            files[path] = "\n".join(lines)
            for project in (synced, cold):
                project.write({path: files[path]})
            graph.index()
            assert synced.rows() == cold.cold_rows()
            answers.add(tuple(flow_edges(cold)))
    assert len(answers) > 4, "many edits must change what flows"


@pytest.mark.parametrize("seed", range(10))
def test_the_order_of_the_files_does_not_matter(seed):
    chance = random.Random(seed)
    files = random_project(chance)
    extracted = cases.extract(files)
    resolver = Resolver(cases.project(files, extracted))
    resolved = {path: resolver.resolve(path) for path in extracted}
    shuffled = dict(chance.sample(sorted(resolved.items()), len(resolved)))
    assert cases.flow_of(shuffled) == cases.flow_of(resolved)
    assert any(each.edges for each in cases.flow_of(resolved).values())


@pytest.fixture
def shares(monkeypatch):
    """Lets any project use workers for flow, and lists how many each solution used."""
    counts, deal = [], flow_workers._deal
    monkeypatch.setattr(dispatcher, "_BYTES_PER_WORKER", 1)
    monkeypatch.setattr(flow_workers, "_BYTES_PER_SHARD", 1)
    monkeypatch.setattr(flow_workers, "_deal", lambda *x: counts.append(x[1]) or deal(*x))
    return counts


@pytest.mark.parametrize("seed", range(3))
def test_several_workers_find_what_one_process_finds(project, shares, seed):
    project.write(random_project(random.Random(seed)))
    brevi.Graph(project.root, jobs=1).index()
    alone = project.rows()
    brevi.Graph(project.root, jobs=2 + seed).index(full=True)
    assert (project.rows(), shares) == (alone, [2 + seed])
    assert flow_edges(project)


def test_flow_starts_again_in_this_process_if_a_worker_dies(project, shares, monkeypatch):
    project.write(random_project(random.Random(0)))
    brevi.Graph(project.root, jobs=1).index()
    alone, solve = project.rows(), flow_workers._solve_on_workers

    def die_after_the_first_rows(summaries):
        yield next(solve(summaries))
        raise BrokenExecutor

    monkeypatch.setattr(flow_workers, "_solve_on_workers", die_after_the_first_rows)
    brevi.Graph(project.root, jobs=2).index(full=True)
    assert (project.rows(), shares) == (alone, [2])


def test_a_caller_s_executor_is_not_joined_by_workers_for_flow(project, shares):
    project.write(MILL)
    with ThreadPoolExecutor(2) as threads:
        brevi.Graph(project.root, jobs=2, executor=threads).index()
    assert (len(flow_edges(project)), shares) == (2, [])


def test_a_value_does_not_keep_itself_alive_round_a_cycle(project):
    files = {
        "ping.py": "import pong\ndef ping(part):\n    pong.pong(part)\n",
        "pong.py": "import ping\ndef pong(part):\n    part.turn()\n    ping.ping(part)\n",
        "main.py": "import parts, ping\nping.ping(parts.Stone())\n",
    }
    project.write(MILL | files | BYSTANDERS)
    assert flow_edges(project) == [("pong.py", 3, 2)]
    (project.root / "main.py").unlink()
    assert flow_edges(project) == []


def test_an_edit_solves_only_the_files_that_it_reaches(project, monkeypatch):
    project.write(MILL | BYSTANDERS).graph.index()
    regions, update = [], region.update
    monkeypatch.setattr(region, "update", lambda *x: regions.append(update(*x)) or regions[-1])
    project.write({"main.py": MILL["main.py"] + "print(parts.Wheel())\n"}).graph.index()
    project.write({"main.py": MILL["main.py"] + "work.spin(parts.Wheel())\n"}).graph.index()
    assert list(map(len, regions)) == [1, 2]


def test_a_file_that_is_resolved_again_to_the_same_summary_is_not_solved(project, monkeypatch):
    files = {
        "sizes.py": "def size(): return 1\n",
        "work.py": f"import sizes\n{MILL['work.py']}sizes.size().real\n",
    }
    project.write(MILL | files | BYSTANDERS).graph.index()
    regions, update = [], region.update
    monkeypatch.setattr(region, "update", lambda *x: regions.append(update(*x)) or regions[-1])
    status = project.write({"sizes.py": "def size(): return 1.5\n"}).graph.index()
    assert (status.synced["resolved"], list(map(len, regions))) == (2, [1])
    assert len(flow_edges(project)) == 2


@pytest.mark.parametrize(
    ("count", "base", "targets"),
    [
        (MOST_TARGETS, "", MOST_TARGETS),
        (MOST_TARGETS + 1, "", 0),
        (MOST_OVERRIDES, "Base", MOST_OVERRIDES),
        (MOST_OVERRIDES + 1, "Base", 1),
        (MOST_OBJECTS, "Base", 1),
        (MOST_OBJECTS + 1, "Base", 0),
    ],
)
def test_many_targets_end_at_their_base_or_stay_unsettled(project, count, base, targets):
    parts = [f"class P{n}({base}):\n    def turn(self): ...\nspin(P{n}())\n" for n in range(count)]
    head = "class Base:\n    def turn(self): ...\ndef spin(part):\n    part.turn()\n"
    project.write({"a.py": head + "".join(parts)})
    assert len(flow_edges(project)) == targets
    assert project.graph.status().calls["unresolved"] == (0 if targets else 1)


def test_a_long_chain_is_followed_to_its_end(project):
    links = "".join(f"def f{n}(x): f{n + 1}(x)\n" for n in range(1500))
    steps = "    x = same(x)\n" * 1500
    ending = f"def same(x): return x\ndef f1500(x):\n{steps}    x()\nf0(same)\n"
    assert len(flow_edges(project.write({"a.py": links + ending}))) == 1


def test_a_call_through_a_parameter_is_a_caller_but_no_occurrence(project):
    graph = project.write(MILL).graph
    assert ("work.py", 4, "flow") in [
        (c.file, c.line, c.evidence) for c in graph.callers("sift").calls
    ]
    assert "each" in [each.symbol.name for each in graph.impact("sift").affected]
    assert {edit.file for edit in graph.rename("sift", "sieve").edits} == {"main.py", "parts.py"}


def test_a_call_that_flow_settles_is_renamed_and_stays_unsettled_for_a_namesake(project):
    graph = project.write(MILL).graph
    stone, wheel = graph.rename("Stone.turn", "roll"), graph.rename("Wheel.turn", "roll")
    assert [(edit.file, edit.line) for edit in stone.edits] == [("parts.py", 2), ("work.py", 2)]
    assert [(edit.file, edit.line) for edit in wheel.edits] == [("parts.py", 4)]
    assert not stone.unsettled
    assert [(each.file, each.line) for each in wheel.unsettled] == [("work.py", 2)]


def test_a_parameter_or_field_that_is_spelled_like_its_function_is_not_renamed(project):
    holder = (
        "import parts\nclass Box:\n    def __init__(self, sift):\n        sift()\n"
        "        self.sift = sift\n    def run(self):\n        self.sift()\nBox(parts.sift)\n"
    )
    renamed = project.write(MILL | {"box.py": holder}).graph.rename("parts.sift", "sieve")
    assert [edit.line for edit in renamed.edits if edit.file == "box.py"] == [8]


def test_a_change_of_one_callback_does_not_reach_those_who_pass_another(project):
    users = (
        "import parts, work\ndef weigh(): ...\n"
        "def sifting(): work.each(parts.sift)\ndef weighing(): work.each(weigh)\n"
    )
    graph = project.write(MILL | {"main.py": users}).graph
    assert {each.symbol.name for each in graph.impact("sift").affected} == {"each", "sifting"}
    assert [call.kind for call in graph.callees("each").calls] == ["calls", "calls"]


def test_a_file_that_sends_too_much_is_cut_off_alike_in_a_sync_and_a_cold_build(project):
    classes = "".join(f"class C{n}:\n    pass\n" for n in range(40))
    chain = "".join(f"def f{n}(x, y):\n    f{n + 1}(x, y)\n" for n in range(300))
    end = "class Tea:\n    def brew(self): ...\ndef f300(x, y):\n    y.brew()\n"
    project.write({"a.py": classes + chain + end, "b.py": "from a import *\nf0(C0(), Tea())\n"})
    assert any(edge.endswith(" brew") for edge in project.edges())
    crowd = "".join(f"f0(C{n}(), Tea())\n" for n in range(40))
    project.write({"b.py": f"from a import *\n{crowd}"})
    assert not any(edge.endswith(" brew") for edge in project.edges())
    assert project.rows() == project.cold_rows()
