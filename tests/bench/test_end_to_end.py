"""The harness from pin to gate, on small projects, with real compilers as the judges."""

import json
import os
import shutil

import pytest

import cases
from support import Project

pytestmark = pytest.mark.skipif(
    not os.environ.get("ASK_COMPILERS"), reason="installs or starts a compiler"
)

PROGRAMS = {"python": "git", "typescript": "npm", "java": "javac", "go": "go"}
FIXTURES = {
    "python": ("basics", "inheritance", "reexports"),
    "typescript": ("basics", "inheritance", "barrels"),
    "java": ("basics", "overloads", "lambdas"),
    "go": ("basics", "embedding", "imports"),
}


@pytest.mark.parametrize("language", FIXTURES)
def test_brevi_agrees_with_the_compiler_on_every_call(tmp_path, language):
    if not shutil.which(PROGRAMS[language]):
        pytest.skip(f"needs {PROGRAMS[language]}")
    here = Project(tmp_path / "here")

    def bench(*arguments):
        outcome = here.brevi("bench", "graph", *arguments)
        assert outcome.code == 0, outcome.err
        return outcome.out

    for name, kind in zip(FIXTURES[language], ("library", "application", "framework"), strict=True):
        files = cases.read(cases.FOLDER / language / f"{name}.txtar")
        root = str(Project(tmp_path / name).write(files).commit().root)
        bench("pin", root, "--language", language, "--kind", kind, "--remote", root)
    corpus = ("--corpus", "corpus", "--lock", "corpus.lock")
    bench("fetch", *corpus)
    experiment = (*corpus, "--arm", "brevi", "--keys", "keys", "--results", "results")
    assert "no claim" not in bench("run", *experiment)
    bench("accuracy", *experiment, "--min-precision", "1", "--min-recall", "1")

    rows = json.loads((here.root / "results/accuracy.json").read_text())["rows"]
    assert sum(row["grade"]["found"] for row in rows) > 10
