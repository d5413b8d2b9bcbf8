import os
import shutil

import pytest

from brevi import BreviError
from brevi.bench.graph import oracles
from brevi.bench.graph.dependencies import measure
from brevi.bench.graph.keys import Site, Target

SITE = ".venv/lib/python3.12/site-packages"
FILES = {
    "app.py": "from box import same\nclass Tea:\n    def brew(self): ...\nsame(Tea()).brew()\n",
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    f"{SITE}/box.pyi": "def same[T](item: T) -> T: ...",
    "app.ts": 'import { same } from "box"\nclass Tea {\n  brew() {} }\nsame(new Tea()).brew()\n',
    "node_modules/box/index.d.ts": "export function same<T>(item: T): T",
}


def test_each_build_is_graded_and_the_project_is_left_alone(project):
    key = [Site("app.py", "brew", 4, 4, "internal", (Target("app.py", "brew", 3, 3),))]
    builds = measure(project.write(FILES).root, "python", key)
    assert [(each.packages, each.recall, each.unresolved) for each in builds] == [
        ("not read", 0, 1),
        ("cold cache", 1, 0),
        ("warm cache", 1, 0),
    ]
    assert not (project.root / ".brevi").exists()


def test_an_oracle_that_cannot_see_packages_says_so(project):
    with pytest.raises(BreviError, match="cannot read installed packages"):
        oracles.ask("go", project.root, installed=True)


@pytest.mark.skipif(not os.environ.get("ASK_COMPILERS"), reason="installs or starts a compiler")
@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
@pytest.mark.parametrize("language", ["python", "typescript"])
@pytest.mark.parametrize("installed", [False, True])
def test_an_oracle_sees_the_packages_only_if_asked(project, language, installed):
    sites = oracles.ask(language, project.write(FILES).root, installed=installed)
    assert [each.status == "internal" for each in sites if each.name == "brew"] == [installed]
