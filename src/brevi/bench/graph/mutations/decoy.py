"""The decoy mutation: declares another symbol with the target's name, out of the call's reach.

A method's decoy goes in a new class at the end of the calling file. A function's decoy goes in a
new module beside that file.
"""

from __future__ import annotations

import posixpath
from typing import Final

from brevi.bench.graph.mutations.changes import Insertion
from brevi.bench.graph.mutations.sources import Call, Sources

_METHODS: Final = {
    "python": "class Decoy{n}:\n    def {name}(self, *args, **kwargs):\n        return None",
    "typescript": "class Decoy{n} {{\n  {name}(...args{typed}) {{\n    return args\n  }}\n}}",
    "go": "type decoy{n} struct{{}}\n\nfunc (d decoy{n}) {name}(args ...interface{{}}) {{}}",
    "java": "class Decoy{n} {{\n  public void {name}(Object... args) {{}}\n}}",
}
_FUNCTIONS: Final = {
    "python": ("decoy{n}.py", "def {name}(*args, **kwargs):\n    return None"),
    "typescript": ("decoy{n}.ts", "export function {name}(..._: unknown[]) {{}}"),
    "go": ("decoy{n}/decoy.go", "package decoy{n}\n\nfunc {name}(args ...interface{{}}) {{}}"),
}


def decoy(call: Call, language: str, number: int, _: Sources) -> list[Insertion]:
    path = call.source.path
    typed = "" if path.endswith(("js", "jsx")) else ": unknown[]"
    words = {"n": number, "name": call.site.name, "typed": typed}
    if call.is_method:
        return [Insertion.at_end(call.source, _METHODS[language].format_map(words))]
    file, code = (template.format_map(words) for template in _FUNCTIONS[language])
    return [Insertion.new_file(posixpath.join(posixpath.dirname(path), file), code)]
