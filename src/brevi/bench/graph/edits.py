"""The edit that a sync is timed on: a new function that calls another new one.

It changes what the file offers to others, so it is no shortcut for a tool that compares interfaces.
"""

from __future__ import annotations

from pathlib import Path
from typing import Final, NamedTuple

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
    """Each run adds names of its own, so that no earlier sync can pass for this one."""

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


def is_editable(path: str) -> bool:
    return path.rpartition(".")[2] in _ADDITIONS and not path.endswith(
        (".d.ts", ".d.mts", ".d.cts")
    )
