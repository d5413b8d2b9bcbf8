"""`brevi affected` leaves a test out only when it is shown not to reach the change.

In each project the text OLD changes. The last file is the test that runs the change, in a way that
the graph has no edge for. `near` is a test that calls the change, and `apart` one that cannot.
"""

import os
import shlex
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.graph.tasks.affected import mentions
from support import Project, posix_only

PYTHON = {
    "shop/__init__.py": "",
    "shop/tax.py": "def rate():\n    return OLD\n",
    "near_test.py": "from shop.tax import rate\ndef test_it():\n    rate()\n",
    "apart_test.py": "import json, pytest\ndef test_it(tmp_path):\n    json.dumps(1)\n",
}
NODE = {
    "package.json": '{"name": "shop", "devDependencies": {"supertest": "7", "fastify": "5"}}',
    "src/tax.ts": "export function rate() {\n  return OLD\n}\n",
    "near.test.ts": "import { rate } from './src/tax'\nit('is', () => rate())\n",
    "apart.test.ts": "import fs from 'node:fs'\nimport { it } from 'vitest'\nit('is', () => fs)\n",
}
JAVA = {
    "src/main/java/shop/Tax.java": "package shop;\nclass Tax {\n  int getRate() { return OLD; }\n}",
    "src/test/java/shop/nearTest.java": "package shop;\nclass N { @Test void a() { new Tax(); } }",
    "src/test/java/shop/apartTest.java": "package shop;\nimport org.junit.Test;\n"
    "class A { @Test void a() {} }",
}
GO = {
    "go.mod": "module shop.test/shop\n",
    "tax/tax.go": "package tax\nfunc Rate() int {\n\treturn OLD\n}\n",
    "tax/near_test.go": "package tax\nfunc TestIt(t *testing.T) { Rate() }\n",
    "apart/apart_test.go": 'package apart\nimport "testing"\nfunc TestIt(t *testing.T) {}\n',
}
BILL = "import { rate } from './tax'\nexport const bill = () => rate()\n"
BILL_TEST = "import { bill } from '%s'\nit('is', () => bill())\n"
PYTHON_BILL = "from shop.tax import rate\ndef bill():\n    return rate()\n"
IT = "src/test/java/shop/ItTest.java"

WAYS = {
    "Django's client": PYTHON
    | {
        "test_it.py": "from django.test import TestCase\nclass T(TestCase):\n def test(self): ...\n"
    },
    "a base class that boots Django": PYTHON
    | {
        "shop/testing.py": "from django.test import TestCase\nclass Base(TestCase): ...\n",
        "test_it.py": "from shop.testing import Base\nclass T(Base):\n def test(s): ...\n",
    },
    "a plug-in's fixture": PYTHON | {"test_it.py": "def test_it(client):\n    client.get('/')\n"},
    "a library that Brevi has never heard of": PYTHON
    | {"test_it.py": "import newweb.testing\ndef test_it():\n    newweb.testing.get('/')\n"},
    "a computed import": PYTHON
    | {
        "host.py": "import importlib\ndef run(n):\n    importlib.import_module('shop.' + n).go()\n",
        "test_it.py": "import host\ndef test_it():\n    host.run(NAME)\n",
    },
    "a module that is passed on": PYTHON
    | {
        "host.py": "from shop import tax\ndef run(n):\n    getattr(tax, n)()\n",
        "test_it.py": "import host\ndef test_it():\n    host.run(NAME)\n",
    },
    "a package that re-exports": PYTHON
    | {
        "shop/__init__.py": "from .tax import *\n",
        "test_it.py": "import shop\ndef test_it():\n    getattr(shop, NAME)()\n",
    },
    "a name in a data file": PYTHON
    | {
        "jobs.yaml": "nightly: shop.tax:rate\n",
        "host.py": "import far\ndef run():\n    far.run('jobs.yaml')\n",
        "test_it.py": "import host\ndef test_it():\n    host.run()\n",
    },
    "a method that a library calls": PYTHON
    | {
        "log.py": "from shop.tax import rate\nclass Log:\n    def write(self, s):\n        rate()\n"
        "def own():\n    Log().write('')\n",
        "test_it.py": "from log import Log\ndef test_it():\n    print(file=Log())\n",
    },
    "a default argument": PYTHON
    | {
        "bill.py": "from shop.tax import rate\ndef bill(r=rate()): ...\ndef use():\n    bill()\n",
        "test_it.py": "import bill\n",
    },
    "an ignored module": PYTHON
    | {".gitignore": "made.py\n", "made.py": PYTHON_BILL, "test_it.py": "import made\n"},
    "an excluded module": PYTHON
    | {
        "brevi.toml": '[graph]\nexclude = ["made.py"]\n',
        "shop/made.py": PYTHON_BILL,
        "test_it.py": "from shop import made\n",
    },
    "a module that a build has yet to write": PYTHON | {"test_it.py": "from shop import tax_pb2\n"},
    "a server that something else starts": PYTHON | {"test_it.py": "get('http://localhost:80/')\n"},
    "a TestCase in any file": PYTHON
    | {
        "checks/base.py": "import unittest\nclass Base(unittest.TestCase): ...\n",
        "checks/models.py": "from checks.base import Base\nfrom shop.tax import rate\n"
        "class Models(Base):\n    def test_it(self):\n        rate()\n",
    },
    "a doctest": PYTHON
    | {
        "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
        "guide.py": '"""\n>>> from shop.tax import rate\n>>> rate()\n"""\n',
    },
    "an excluded test": PYTHON
    | {"brevi.toml": '[graph]\nexclude = ["/it/"]\n', "it/test_a.py": ""},
    "a component": NODE
    | {"src/Bill.vue": f"<script>{BILL}</script>", "it.test.ts": BILL_TEST % "./src/Bill.vue"},
    "a bundler's alias": NODE | {"src/bill.ts": BILL, "it.test.ts": BILL_TEST % "@/bill"},
    "an alias with another name": NODE | {"src/bill.ts": BILL, "it.test.ts": BILL_TEST % "money"},
    "the package's own name": NODE | {"it.test.ts": BILL_TEST % "shop"},
    "build output": NODE | {"dist/a.js": "", "it.test.ts": BILL_TEST % "./dist/a"},
    "an ignored script": NODE
    | {".gitignore": "bill.ts\n", "src/bill.ts": BILL, "it.test.ts": BILL_TEST % "./src/bill"},
    "a glob import": NODE | {"it.test.ts": "const all = import.meta.glob('./src/*.ts')\n"},
    "a folder that a library loads": NODE
    | {
        "app.ts": "import far from 'fastify'\nexport const bill = far(join(__dirname, 'src'))\n",
        "it.test.ts": BILL_TEST % "./app",
    },
    "a default export": NODE
    | {
        "src/bill.ts": "import { rate } from './tax'\nexport default { go() { rate() } }\n",
        "it.test.ts": "import any from './src/bill'\nit('is', () => any.other[NAME]())\n",
    },
    "supertest": NODE | {"it.test.ts": "import request from 'supertest'\nrequest(URL).get('/')\n"},
    "a browser": NODE | {"cypress/e2e/it.cy.ts": "it('is', () => { cy.visit('/') })\n"},
    "a browser that tests another language": PYTHON
    | {"e2e/it.spec.ts": "import { test } from '@playwright/test'\n"},
    "a child process": NODE | {"it.test.ts": "import { fork } from 'node:child_process'\n"},
    "Mocha's folder": NODE | {"test/a.ts": "import { rate } from '../src/tax'\nit('is', rate)\n"},
    "a script of assertions": NODE | {"tests/a.js": "assert.ok(require('../src/tax').rate())\n"},
    "MockMvc": JAVA
    | {IT: "import org.springframework.test.web.servlet.MockMvc;\nclass I { @Test void a() {} }"},
    "an annotation that boots Spring": JAVA
    | {
        "src/test/java/shop/Booted.java": "package shop;\n"
        "import org.springframework.boot.test.context.SpringBootTest;\n"
        "@SpringBootTest @interface Booted {}\n",
        IT: "package shop;\n@Booted\nclass I { @Test void a() {} }",
    },
    "a getter that a serialiser calls": JAVA
    | {IT: "package shop;\nclass I { @Test void a() { Json.write(Tax.class); } }"},
    "a service loader": JAVA | {IT: "class I { @Test void a() { ServiceLoader.load(R.class); } }"},
    "generated Java": JAVA
    | {".gitignore": "target/\n", "target/Made.java": "class Made { Tax t; }", IT: "@Suite\n"},
    "a test in Groovy": JAVA | {"src/test/groovy/TaxSpec.groovy": "class TaxSpec {}\n"},
    "a program that a Go test runs": GO
    | {"it_test.go": 'package shop\nfunc TestIt(t *testing.T) { exec.Command("go") }\n'},
    "a C extension": {"tax.c": "int rate(void) { return OLD; }\n", "test_it.py": "import _tax\n"},
    "a C++ registrar": {
        "tax.cc": "int rate() { return OLD; }\nstatic bool added = add(rate);\n",
        "all_test.cc": "TEST(All, A) { run_all(); }\n",
    },
}
# Nothing shows which tests these reach, so they select the whole language.
WIDE = {"generated Java"}


def change(project, files):
    project.write(files).commit()
    project.write({path: text.replace("OLD", "NEW") for path, text in files.items()})
    return [test.file for test in project.graph.affected().tests]


@pytest.mark.parametrize("way", WAYS)
def test_a_change_reaches_a_test_through(project, way):
    files = WAYS[way]
    selected = change(project, files)
    assert list(files)[-1] in selected
    assert {path for path in files if "near" in path} <= set(selected)
    assert any("apart" in path for path in selected) == (way in WIDE)


@pytest.mark.parametrize(
    ("base", "name", "text", "test"),
    [
        (PYTHON, "pytest.ini", "[pytest]\npython_files = check_*.py", "qa/check_a.py"),
        (PYTHON, "setup.cfg", "[tool:pytest]\npython_files =\n  a.py\n  qa/*.py", "qa/tax.py"),
        (PYTHON, "tox.ini", "\ufeff[pytest]\r\npython_files = *_qa.py\r\n", "tax_qa.py"),
        (PYTHON, "pyproject.toml", "[tool.pytest.ini_options]\npython_files = ['q*.py']", "qa.py"),
        (NODE, "package.json", '{"jest": {"testMatch": ["<rootDir>/qa/*.[jt]s?(x)"]}}', "qa/a.ts"),
        (NODE, "package.json", '{"jest": {"testRegex": "\\\\.qa\\\\.ts$"}}', "qa/a.qa.ts"),
        (
            NODE,
            "package.json",
            '{"scripts": {"test": "lint && node --test \'qa/*.ts\'"}}',
            "qa/a.ts",
        ),
        (
            NODE,
            "jest.config.js",
            "module.exports = { testMatch: ['**/*.+(qa|it).ts'] }",
            "a/a.qa.ts",
        ),
        (NODE, ".mocharc.yml", "spec: qa/**/*.ts\n", "qa/a.ts"),
        (
            NODE,
            "vitest.config.ts",
            (
                "export default { plugins: [dts({ include: ['src/**'] })], test: {\n"
                "  coverage: { include: ['src/tax.ts'] },\n"
                "  include: [ // these\n 'qa/*.{js,ts}'] } }"
            ),
            "qa/a.ts",
        ),
    ],
)
def test_a_runners_settings_say_what_a_test_is(project, base, name, text, test):
    body = PYTHON_BILL if base is PYTHON else "import { rate } from '../src/tax'\nrate()\n"
    near = next(path for path in base if "near" in path)
    assert sorted(change(project, base | {name: text, test: body})) == sorted([near, test])


@pytest.mark.parametrize(
    "files",
    [
        PYTHON | {"pytest.ini": "[pytest]\naddopts = -p bill\n", "bill.py": PYTHON_BILL},
        PYTHON | {"conftest.py": "pytest_plugins = ['bill']\n", "bill.py": PYTHON_BILL},
        NODE | {"package.json": '{"jest": {"setupFiles": ["./src/bill"]}}', "src/bill.ts": BILL},
        NODE
        | {"vite.config.ts": "x({ test: { setupFiles: 'src/bill.ts' } })", "src/bill.ts": BILL},
        NODE | {"tsconfig.json": "{ broken"},
        JAVA | {"src/main/resources/logback.xml": '<appender class="shop.Tax"/>'},
    ],
)
def test_what_a_runner_loads_for_all_reaches_all(project, files):
    assert any("apart" in path for path in change(project, files))


def test_many_files_that_every_test_loads_share_their_loads(project, monkeypatch):
    monkeypatch.setattr(mentions, "_MOST_LOADS", 0)
    names = [f"Audit{number}" for number in range(10)]
    files = {
        f"src/main/java/shop/{name}.java": f"package shop; class {name} {{}}" for name in names
    }
    files["src/main/resources/beans.xml"] = "".join(
        f'<b class="shop.{n}"/>' for n in [*names, "Tax"]
    )
    assert any("apart" in path for path in change(project, JAVA | files))
    selected = project.graph.affected(["src/main/java/shop/Tax.java"]).tests
    (apart,) = (test for test in selected if "apart" in test.file)
    assert [hop.relation for hop in apart.chain] == ["runs with", "is loaded with"]


def test_a_slow_pattern_in_the_settings_is_not_run(project):
    files = {"package.json": '{"jest": {"testRegex": "(a+)+$"}}', f"tests/{'a' * 60}.ts": BILL}
    assert f"tests/{'a' * 60}.ts" in change(project, NODE | files)


@posix_only
@pytest.mark.parametrize(
    ("link", "target", "module"), [("alias.py", "bill.py", "alias"), ("lib", "shop", "lib.tax")]
)
def test_a_chain_through_a_link_is_not_lost(project, link, target, module):
    project.write({"bill.py": PYTHON_BILL})
    os.symlink(target, project.root / link)
    selected = change(project, PYTHON | {"test_it.py": f"import {module}\n"})
    assert selected == ["near_test.py", "test_it.py"]


def test_a_gap_is_named_and_its_tests_come_last(project):
    change(project, WAYS["Django's client"])
    outcome = project.brevi("affected", "--why")
    assert outcome.out.splitlines()[2:] == [
        "test_it.py",
        "  test_it.py:1  imports django.test, which may run rate",
    ]
    assert "cannot follow test_it.py: it imports django.test" in outcome.err
    assert [test.distance for test in project.graph.affected().tests] == [1, None]


def test_a_mock_starts_nothing_and_a_changed_test_reaches_no_gap(project):
    mocked = "from unittest.mock import patch\n@patch('os.system')\ndef test_it(system): ...\n"
    assert change(project, PYTHON | {"test_mock.py": mocked}) == ["near_test.py"]
    files = WAYS["Django's client"] | {"shop/tax.py": "", "test_a.py": "def test_a(): OLD"}
    assert change(project, files) == ["test_a.py"]


@pytest.mark.parametrize("edit", ["# OLD", "\nOLD"])
def test_a_line_in_a_string_is_no_comment(project, edit):
    text = 'def rate():\n    return OLD\nuse("""\n%s\n""")\ndef other(): ...\n'
    project.write(PYTHON | {"shop/tax.py": text % edit, "test_it.py": "import shop.tax\n"}).commit()
    changed = text.replace("OLD", "NEW") % edit.replace("# OLD", "# NEW").strip()
    assert "test_it.py" in project.write({"shop/tax.py": changed}).brevi("affected").out


@pytest.mark.parametrize(
    ("document", "code", "is_read"),
    [
        ("shop/prompts/system.md", "", True),
        ("PROMPT.md", "read('PROMPT.md')", True),
        ("docs/a.md", "read(f'{name}.md')", True),
        ("docs/a.md", "listdir('docs')", True),
        ("docs/a.md", "# See docs/a.md.", False),
        ("shop/README.md", "", False),
    ],
)
def test_a_document_that_code_may_read_is_data(project, document, code, is_read):
    selected = change(project, PYTHON | {document: "OLD", "reader.py": code})
    assert ("apart_test.py" in selected) == is_read


def test_a_range_means_what_it_does_in_git(project):
    project.write(PYTHON | {"other.py": "", "test_other.py": "import other\n"}).commit()
    project.git("branch", "trunk")
    project.git("switch", "--quiet", "--create", "work")
    project.write({"shop/tax.py": PYTHON["shop/tax.py"].replace("OLD", "NEW")}).commit()
    project.git("switch", "--quiet", "trunk")
    project.write({"other.py": "x = 1\n"}).commit()
    project.git("switch", "--quiet", "work")

    def changed(since):
        return [(each.file, each.symbols) for each in project.graph.affected(since=since).changed]

    assert changed("trunk...HEAD") == changed("trunk...") == [("shop/tax.py", ("rate",))]
    assert [file for file, _ in changed("trunk..HEAD")] == ["other.py", "shop/tax.py"]
    assert changed("HEAD...trunk") == [("other.py", ())]
    assert "'gone' is not a commit" in project.brevi("affected", "--since", "gone...HEAD").err


def test_a_nested_worktree_is_no_change(project):
    project.write(PYTHON).commit().git("worktree", "add", "--quiet", "trees/fix")
    assert project.brevi("affected") == (1, "", "brevi: nothing has changed\n")


@posix_only
@pytest.mark.parametrize(
    ("arguments", "passes"), [("", True), ("--since no", False), ("-z", False)]
)
def test_the_pipe_to_a_runner_fails_when_brevi_does(project, arguments, passes):
    project.write(PYTHON).commit()
    python = shlex.quote(sys.executable)
    pipe = f"{python} -m brevi affected {arguments} | xargs -r {python} -m pytest"
    done = subprocess.run(["sh", "-c", pipe], cwd=project.root, capture_output=True, check=False)
    assert (done.returncode == 0) == passes


USES = [
    "from m{0} import f{0}\ndef f{1}():\n    f{0}()",
    "from m{0} import f{0} as g\ndef f{1}():\n    list(map(lambda h: h(), [g]))",
    "import m{0}\ndef f{1}():\n    getattr(m{0}, 'f' + str({0}))()",
    "def f{1}():\n    vars(__import__('m' + str({0})))['f' + str({0})]()",
    "from m{0} import *\nTABLE = [f{0}]\ndef f{1}():\n    TABLE[0]()",
    "import m{0}\nm{0}.f{0}()\ndef f{1}(): ...",
    (
        "import m{0}\nclass C:\n    def write(self, _):\n        m{0}.f{0}()\n"
        "def f{1}():\n    print(file=C())"
    ),
    "import m{0}\ndef g():\n    m{0}.f{0}()\ndef f{1}():\n    globals()['g']()",
    "import m{0}\ndef f{1}(): ...",
]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(USES), st.integers(0, 3)), min_size=4, max_size=4))
def test_every_test_that_really_runs_the_change_is_selected(tmp_path_factory, uses):
    files = {"m0.py": "def f0():\n    raise SystemExit('OLD')\n"}
    for n, (use, used) in enumerate(uses, 1):
        files[f"m{n}.py"] = use.format(used % n, n)
    files |= {f"test_{n}.py": f"from m{n} import f{n}\nf{n}()\n" for n in range(5)}
    project = Project(tmp_path_factory.mktemp("uses"))
    selected = change(project, files)
    for test in {path for path in files if path.startswith("test_")} - set(selected):
        subprocess.run([sys.executable, "-B", test], cwd=project.root, check=True)
    assert selected[0] == "test_0.py"
