"""The edits that are used to time and check a sync.

The timed edit adds a function that calls another new one. That changes the file's interface, so a
tool cannot skip work by noticing that the interface is unchanged.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, NamedTuple

from brevi import git
from brevi.bench.scratch import is_checkout
from brevi.errors import BreviError

_SCRIPT: Final = "function CALLEE() {}\nfunction CALLER() { CALLEE(); }\n"
_ADDITIONS: Final = {
    "py": "def CALLEE():\n    pass\n\n\ndef CALLER():\n    CALLEE()\n",
    "go": "func CALLEE() {}\n\nfunc CALLER() { CALLEE() }\n",
    "java": "class CALLERs {\n  static void CALLEE() {}\n  static void CALLER() { CALLEE(); }\n}\n",
    "kt": "fun CALLEE() {}\nfun CALLER() { CALLEE() }\n",
    "cs": "class CALLERs {\n  static void CALLEE() {}\n  static void CALLER() { CALLEE(); }\n}\n",
    "rs": "fn CALLEE() {}\nfn CALLER() { CALLEE(); }\n",
    "rb": "def CALLEE()\nend\n\ndef CALLER()\n  CALLEE()\nend\n",
    "swift": "func CALLEE() {}\nfunc CALLER() { CALLEE() }\n",
    **dict.fromkeys(("c", "cc", "cpp"), _SCRIPT.replace("function", "void")),
    **dict.fromkeys(("ts", "tsx", "mts", "cts", "mjs"), _SCRIPT.replace("func", "export func")),
    # An `export` would turn a CommonJS module into another kind.
    **dict.fromkeys(("js", "jsx", "cjs", "php"), _SCRIPT),
}


class Edit(NamedTuple):
    file: str
    number: int
    """Each run adds different names, so an earlier sync cannot be mistaken for this one."""

    @property
    def caller(self) -> str:
        return f"Bench{self.number}Caller"

    @property
    def callee(self) -> str:
        return f"Bench{self.number}Callee"

    def apply(self, root: Path) -> None:
        addition = _ADDITIONS[self.file.rpartition(".")[2]]
        addition = addition.replace("CALLER", self.caller).replace("CALLEE", self.callee)
        with (root / self.file).open("ab") as file:
            file.write(f"\n\n{addition}".encode())


class Changes(NamedTuple):
    """Every change made to a copy before its synced index is compared with a cold build."""

    edits: tuple[Edit, ...]
    renamed: str
    deleted: str

    def apply(self, root: Path) -> None:
        """Apply any edits that are not yet applied, then the rename and the delete."""
        for edit in self.edits:
            if edit.caller.encode() not in (root / edit.file).read_bytes():
                edit.apply(root)
        moved = self._new_name(root)
        (root / self.renamed).rename(root / moved)
        (root / self.deleted).unlink()
        _stage(root, self.renamed, moved, self.deleted)

    @contextmanager
    def applied(self, root: Path) -> Iterator[None]:
        moved = self._new_name(root)
        touched = {self.renamed, self.deleted, *(edit.file for edit in self.edits)}
        originals = {path: (root / path).read_bytes() for path in touched}
        self.apply(root)
        try:
            yield
        finally:
            (root / moved).unlink()
            for path, content in originals.items():
                (root / path).write_bytes(content)
            _stage(root, self.renamed, moved, self.deleted)

    def _new_name(self, root: Path) -> str:
        """Add a prefix to the name, and keep its suffix, since `_test.go` has a meaning."""
        folder, slash, name = self.renamed.rpartition("/")
        while (root / folder / name).exists():
            name = f"moved_{name}"
        return f"{folder}{slash}{name}"


def _stage(root: Path, *paths: str) -> None:
    """Stage the paths, as `git mv` and `git rm` would, for tools that list files with git."""
    command = ("-c", "core.autocrlf=false", "update-index", "--add", "--remove", "--", *paths)
    if is_checkout(root) and git.read(root, *command) is None:
        raise BreviError(f"{root}: git update-index failed in the scratch copy")


def is_editable(path: str) -> bool:
    return path.rpartition(".")[2] in _ADDITIONS and not path.endswith(
        (".d.ts", ".d.mts", ".d.cts")
    )
