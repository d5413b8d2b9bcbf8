"""`brevi affected --format` prints a command that runs the selected tests."""

import os
import subprocess
import sys

import pytest

from brevi import BreviError
from support import posix_only

PRICES = {"prices.py": "def net():\n    return OLD\n"}
NET = "from prices import net\n"
JS = {"src/tax.js": "export function rate() {\n  return OLD\n}\n"}
JS_TEST = "import { rate } from '%s/src/tax.js'\nit('is', () => rate())\n"
TAX = "package shop;\npublic class Tax {\n  public static int rate() { return OLD; }\n}\n"
JAVA = {
    "core/src/main/java/shop/Tax.java": TAX,
    "core/src/test/java/shop/TaxTest.java": "package shop;\n"
    "class TaxTest { @Test void a() { Tax.rate(); } }\n",
}
GO_TEST = "package tax\nfunc TestA(t *testing.T) { Rate() }\nfunc TestB(t *testing.T) {}\n"

COMMANDS = {
    "jest": (
        JS | {"web/package.json": '{"jest": {}}', "web/a b.test.js": JS_TEST % ".."},
        "(cd ./web && npx --no-install jest --runTestsByPath 'a b.test.js')",
    ),
    "vitest": (JS | {"-a.test.js": JS_TEST % "."}, "npx --no-install vitest run ./-a.test.js"),
    "go": (
        {
            "go.mod": "module shop\n",
            "tax/tax.go": "package tax\nfunc Rate() int {\n\treturn OLD\n}\n",
            "tax/tax_test.go": GO_TEST,
        },
        "go test -run '^(TestA)$' ./tax",
    ),
    "maven": (
        JAVA | {"pom.xml": "<project/>", "core/pom.xml": "<project/>"},
        "mvn test '-Dtest=shop/TaxTest*' -Dsurefire.failIfNoSpecifiedTests=false",
    ),
    "gradle": (
        JAVA | {"settings.gradle": "include 'core'", "gradlew": ""},
        "./gradlew :core:test '--tests=shop.TaxTest*'",
    ),
    "cargo": (
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/lib.rs": "pub fn rate() -> i32 {\n    OLD\n}\n",
            "tests/tax.rs": "#[test]\nfn a() { shop::rate(); }\n#[test]\nfn b() {}\n",
        },
        "cargo test --test=tax -- a",
    ),
}


def change(project, files):
    project.write({path: text.replace("OLD", "1") for path, text in files.items()}).commit()
    return project.write({path: text.replace("OLD", "2") for path, text in files.items()})


@pytest.mark.parametrize("runner", COMMANDS)
def test_each_runner_gets_its_own_command(project, runner):
    files, command = COMMANDS[runner]
    assert change(project, files).brevi("affected", "--format", runner) == (0, f"{command}\n", "")


@posix_only
def test_pytest_runs_just_the_tests_that_reach_the_change_whatever_their_paths(project):
    one = f"{NET}def test_net():\n    net()\ndef test_apart():\n    assert False\n"
    mixin = (
        f"{NET}class Rules:\n    def test_rule(self):\n        net()\nclass TestVat(Rules): ...\n"
    )
    optional = f"{NET}if False:\n    def test_never():\n        net()\ndef test_it():\n    net()\n"
    files = {"test_a; touch ran.py": one, "-x/test_b.py": one, "test_$(touch ran).py": one}
    files |= {"test_mixin.py": mixin, "test_optional.py": optional, "conftest.py": ""}
    command = change(project, PRICES | files).brevi("affected", "--format", "pytest").out
    shell = f'pytest() {{ "$PYTHON" -m pytest -p no:cacheprovider "$@"; }}; {command}'
    env = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run(
        ["sh", "-c", shell], cwd=project.root, env=env, capture_output=True, text=True, check=False
    )
    assert (done.returncode, " 5 passed" in done.stdout) == (0, True), done.stdout
    assert not (project.root / "ran").exists()


def test_another_runners_tests_are_counted_and_never_passed_on(project):
    change(project, PRICES | JS | {"test_a.py": f"{NET}net()\n", "a.test.js": JS_TEST % "."})
    selection = project.graph.affected(format="pytest")
    assert [each.arguments for each in selection.commands] == [("pytest", "test_a.py")]
    assert selection.other_tests == ("a.test.js",)
    outcome = project.brevi("affected", "--format", "go")
    assert (outcome.code, outcome.out) == (1, "")
    assert "another runner's: 2" in outcome.err


def test_an_unknown_format_is_refused(project):
    with pytest.raises(BreviError, match="'nose' is not one of pytest, jest"):
        change(project, PRICES).graph.affected(format="nose")
