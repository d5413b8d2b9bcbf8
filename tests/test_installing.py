"""What differs between installations: the stemmer, and the command that adds an extra."""

import re
import shlex
import shutil
import sys
import tomllib

import pytest

from brevi import extras
from brevi.stemming import stem
from support import CHECKOUT, posix_only

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]


def test_both_stemmers_give_the_same_stems():
    in_python = pytest.importorskip("snowballstemmer.english_stemmer").EnglishStemmer()
    text = " ".join(page.read_text("utf-8") for page in (CHECKOUT / "docs").glob("*.md"))
    words = sorted({*re.findall(r"\w+", text.casefold()), "naïvely", "größen", "日本"})
    assert list(map(stem, words)) == in_python.stemWords(words)


@pytest.mark.parametrize("extra", extras.EXTRAS)
def test_a_hint_names_the_extras_packages_and_never_brevi(extra):
    assert sorted(extras.requirements(extra)) == sorted(PROJECT["optional-dependencies"][extra])
    assert "brevi[" not in str(extras.missing_extra(extra, "this"))


@posix_only
@pytest.mark.parametrize(
    ("present", "command"),
    [
        ("pipx_metadata.json pipx pip uv", "pipx inject tool"),
        ("pipx_metadata.json pip", "PYTHON -m pip install"),
        ("pipx pip uv", "PYTHON -m pip install"),
        ("uv ensurepip", "uv pip install --python PYTHON"),
        ("ensurepip", "PYTHON -m ensurepip && PYTHON -m pip install"),
        ("", "pip --python PYTHON install"),
    ],
)
def test_the_command_suits_the_environment(tmp_path, monkeypatch, present, command):
    prefix = tmp_path / "tool"
    prefix.mkdir()
    for name in present.split():
        (prefix / name).touch()
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(sys, "executable", "/Ann's tools/python")
    monkeypatch.setattr(shutil, "which", lambda name: name in present.split())
    monkeypatch.setattr(extras, "find_spec", lambda name: name in present.split())
    words = [sys.executable if word == "PYTHON" else word for word in command.split()]
    assert shlex.split(extras.install_command(["a[b]>=1"])) == [*words, "a[b]>=1"]
