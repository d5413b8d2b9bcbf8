"""Routes under strain: faults in a framework's module, hostile sizes, edits, and odd encodings."""

import random
import re
import time
from contextlib import closing

import pytest

import cases
from brevi.graph.api import LongLivedGraph
from brevi.graph.frameworks.python import django_models, routers
from brevi.graph.languages import lowering
from brevi.graph.sync import routes
from support import Project

SHOP = {
    "shop.py": """\
from django.db import models
from flask import Flask

app = Flask("shop")
class Tea(models.Model):
    tin = models.ForeignKey("Tea")
def brew(): ...
@app.get("/tea")
def tea():
    brew()
    Tea().tin.save()
"""
}


@pytest.mark.parametrize(
    ("holder", "name"),
    [
        (routers, "methods_of"),
        (lowering, "add_routing_facts"),
        (django_models.DjangoModels, "evaluate"),
        (routes, "link"),
    ],
)
def test_a_fault_in_a_framework_is_reported_and_costs_no_other_edge(
    project, monkeypatch, holder, name
):
    monkeypatch.setattr(holder, name, lambda *_: 1 / 0)
    graph = project.write(SHOP).graph
    assert [call.caller for call in graph.callers("brew").calls] == ["tea"]
    assert [problem.file for problem in graph.status().problems] == ["shop.py"]
    monkeypatch.undo()
    project.write({"shop.py": SHOP["shop.py"] + "\n"})
    assert [each.path for each in graph.routes().routes] == ["/tea"]
    assert not graph.status().problems


def each(template, count):
    return "".join(template.replace("#", str(n)).replace("%", str(n + 1)) for n in range(count))


HOSTILE = {
    "one chain": "app" + each('.get("/a#", h)\n', 700),
    "middleware": each('app.use("/u#", h); app.get("/a#", h)\n', 2000),
    "unknown bases": each('app.get("/a#/b", h); fetch(`${x}/a#/b`); fetch(`/${x}/c#`)\n', 2000),
    "a ring": each('const r# = express.Router(); r#.get("/x", h); r#.use("/a", r%)\n', 300)
    + 'const r300 = express.Router(); r300.use("/b", r0)',
    "braces": 'app.get("/:a{' + "{a}" * 100 + '", h)',
    "wildcards": f'app.get("{"/*" * 40}/z", h); fetch("{"/a" * 60}")',
    "dashes": f'app.get("/:a-:b-:c-:d-:e-x", h); fetch("/{"-" * 480}")',
    "a path that grows": each(f"function f#(app, path) {{ f%(app, {'path + ' * 25}path) }}\n", 5)
    + 'function f5(app, path) { app.get(path, h) }\nf0(app, "/a"); app.get("/b", h)',
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_application_is_linked_quickly(project, name):
    start = 'const express = require("express")\nconst app = express()\nfunction h() {}\n'
    graph, began = project.write({"app.js": start + HOSTILE[name]}).graph, time.process_time()
    assert graph.routes().routes
    assert not graph.status().problems
    assert time.process_time() - began < 10


STRING = re.compile(r"""['"]/?(?=\w)""")
ROUTED = [path for path in cases.ALL if "@routes" in path.read_text("utf-8")]


@pytest.mark.parametrize("case", ROUTED, ids=cases.name)
def test_routes_are_the_same_with_a_bom_and_crlf(project, tmp_path, case):
    files = cases.read(case)
    saved = {path: ("\ufeff" + text).replace("\n", "\r\n").encode() for path, text in files.items()}
    expected = Project(tmp_path / "plain").write(files).graph.routes()
    assert project.write(saved).graph.routes() == expected


@pytest.mark.parametrize("case", ROUTED, ids=cases.name)
def test_a_sync_equals_a_cold_build_after_edits_of_paths_and_mounts(project, tmp_path, case):
    files, chance = cases.read(case), random.Random(cases.name(case))
    cold = Project(tmp_path / "cold").write(files)
    with closing(LongLivedGraph(project.write(files).root)) as graph:
        graph.index()
        for _ in range(3):
            path = chance.choice([path for path in files if STRING.search(files[path])])
            at = chance.choice(list(STRING.finditer(files[path]))).end()
            files[path] = f"{files[path][:at]}x{files[path][at:]}"
            other = chance.choice([path, *files])
            files[other] = cases.edit(files, other, chance).get(other, files[other])
            project.write({each: files[each] for each in (path, other)})
            graph.index()
            assert project.rows() == cold.write(files).cold_rows()
