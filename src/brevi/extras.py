"""Brevi's optional features, and the command that installs what one of them needs.

A command names the missing packages and never Brevi itself: Brevi is installed from a clone, and
a package of that name in a registry is someone else's.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from brevi.errors import BreviError

EXTRAS: Final = {
    "bench": ("bpe_openai", "psutil"),
    "cluster": ("distributed",),
    "semantic": ("huggingface_hub", "numpy", "onnxruntime", "tokenizers"),
}
"""The modules that each extra provides."""


def missing_extra(extra: str, feature: str) -> BreviError:
    """Return the error to raise when `feature` is used without its extra."""
    return BreviError(f"{feature} needs the extra {extra!r}; {how_to_install(extra)}")


def how_to_install(extra: str) -> str:
    if extra == "semantic" and sys.version_info >= (3, 15):
        return "install Brevi on Python 3.14 or earlier, as ONNX Runtime has no release for 3.15"
    return f"install it with: {install_command(requirements(extra))}"


def is_installed(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def requirements(extra: str) -> list[str]:
    """Return an extra's requirements, as Brevi's metadata gives them."""
    lines = (line.partition(";") for line in requires("brevi") or ())
    marker = re.compile(rf"""extra == ['"]{extra}['"]""")
    return [requirement.strip() for requirement, _, rest in lines if marker.search(rest)]


def install_command(packages: Iterable[str]) -> str:
    """Return a shell command that installs packages into the environment that runs Brevi."""
    prefix, python, wanted = Path(sys.prefix), _quoted(sys.executable), map(_quoted, packages)
    if (prefix / "pipx_metadata.json").exists() and shutil.which("pipx"):
        installer = f"pipx inject {_quoted(prefix.name)}"
    elif find_spec("pip"):
        installer = f"{python} -m pip install"
    elif shutil.which("uv"):
        installer = f"uv pip install --python {python}"
    elif find_spec("ensurepip"):
        installer = f"{python} -m ensurepip && {python} -m pip install"
    else:
        installer = f"pip --python {python} install"
    return " ".join([installer, *wanted])


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"'
