"""Finds the imports in a file's text, as they are written.

The graph has an edge only for an import that it can follow, and that edge ends at a declaration,
past any module that only re-exports it. `affected` also needs the other imports and those modules.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Final, NamedTuple

from brevi.graph.languages import language_of
from brevi.graph.project_model.npm import BUILT_IN

EVERY_NAME: Final = "*"
"""The binding of an import that makes each of the module's names the importer's own."""
WHOLE_MODULE: Final = "?"
"""The binding of an import whose module goes on as a value, to an unknown place."""


class Import(NamedTuple):
    start: int
    end: int
    """The offsets of the statement."""
    name: str
    """The module's name as it is written."""
    module: str
    """The same with `/` between its parts. A relative one starts with a dot."""
    binding: str = ""
    """The name that the module gets. It is empty if the import takes only some of its names."""
    may_be_member: bool = False
    """Whether `module` may be no module, as `b` may be in Python's `from a import b`."""
    is_standard: bool = False
    """Whether the module comes with the language."""
    is_indented: bool = False


def imports_in(path: str, text: str) -> list[Import]:
    return sorted(_READERS[language_of(path) or ""](text), key=lambda each: each.start)


_PYTHON: Final = re.compile(
    r"(?:^|(?<=[;:]))[ \t]*+(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import\b[ \t]*+"
    r"(\([^()]*\)|[\w*](?:\\\n|[\w., \t])*+)"
    r"""|\b(?:import_module|__import__|importorskip)\(\s*["'](\w[\w.]*)["']""",
    re.MULTILINE,
)
_PYTHON_NAME: Final = re.compile(r"#.*|([\w.*]+)(?:\s+as\s+(\w+))?")


def _near(pattern: re.Pattern[str], word: str, text: str) -> Iterator[re.Match[str]]:
    """Yield the matches, whose first lines all have a word. It is quick to skip to that."""
    end = 0
    while (at := text.find(word, end)) >= 0:
        if not (found := pattern.search(text, max(end, text.rfind("\n", end, at)))):
            return
        yield found
        end = found.end()


def _python(text: str) -> Iterator[Import]:
    def module(found: re.Match[str], path: str, binding: str, *, member: bool = False) -> Import:
        is_standard = path.partition("/")[0] in sys.stdlib_module_names
        name = re.sub(r"(?<=\w)/", ".", path).replace("../", ".").replace("/", "")
        return Import(*found.span(), name, path, binding, member, is_standard, found[0][0] == " ")

    for found in _near(_PYTHON, "import", text):
        dots, package, listed, by_call = found.groups()
        if by_call:
            yield module(found, by_call.replace(".", "/"), WHOLE_MODULE)
            continue
        names = [(n.replace(".", "/"), alias) for n, alias in _PYTHON_NAME.findall(listed) if n]
        if package is None:
            yield from (module(found, n, alias or n.rpartition("/")[2]) for n, alias in names)
            continue
        above = [".", *[".."] * (len(dots) - 1)] if dots else []
        source = "/".join([*above, *filter(None, package.split("."))])
        if listed == "*":
            yield module(found, source, EVERY_NAME)
        else:
            yield module(found, source, "")
            yield from (module(found, f"{source}/{n}", a or n, member=True) for n, a in names)


_STATEMENT: Final = re.compile(
    r"(?:import|export)\b(?<!\w{7})"  # Unlike a `\b` at the start, this lets `re` skip ahead.
    r"(?P<clause>(?:(?!\b(?:import|export)\b)[\w$*{}\s,]|//.*+|/\*[^*]*+\*/){0,20000}?)"
    r"""(?:\bfrom|(?<=import))\s*["'](?P<module>[^"'\n]+)["']"""
)
_STATEMENT_OR_CALL: Final = re.compile(
    _STATEMENT.pattern
    + r"|(?:\b(?:const|let|var|import)\s+(?P<target>[\w$]+|\{[\w$\s,:]*+\})\s*=\s*(?:await\s+)?)?"
    r"""\b(?:require|import)\s*\(\s*(?:/\*[^*]*+\*/\s*)?["'`](?P<called>[^"'`\n]+)["'`]\s*[,)]"""
    r"(?P<member>\s*[.\[])?"
)
_NODE_SUBPATH: Final = re.compile(r"/(?:consumers|posix|promises|strict|types|web|win32)$")


def _javascript(text: str) -> Iterator[Import]:
    has_call = re.search(r"require\s*\(", text) or re.search(r"import\s*\(", text)
    for found in (_STATEMENT_OR_CALL if has_call else _STATEMENT).finditer(text):
        name = (found["module"] or found["called"]).partition("?")[0]
        is_standard = name.startswith("node:") or _NODE_SUBPATH.sub("", name) in BUILT_IN
        for binding in _javascript_bindings(found):
            yield Import(*found.span(), name, name, binding, is_standard=is_standard)


def _javascript_bindings(found: re.Match[str]) -> list[str]:
    if not found["module"]:
        target = found["target"] or WHOLE_MODULE
        if found["member"]:
            return [
                WHOLE_MODULE if found["member"].endswith("[") or found[0].count("import") else ""
            ]
        return ["" if target.startswith("{") else target]
    outside_braces = re.sub(r"\{[^}]*\}|^\s*type\b|//.*|/\*[^*]*\*/", "", found["clause"])
    if found[0].startswith("export") and "*" in outside_braces:
        return [WHOLE_MODULE if " as " in outside_braces else EVERY_NAME]
    return [word for word in re.findall(r"[\w$]+", outside_braces) if word != "as"] or [""]


def _go(text: str) -> Iterator[Import]:
    for found in re.finditer(r'^import\s*(\([^()]*\)|[\w. ]*"[^"\n]*")', text, re.MULTILINE):
        for dot, name in re.findall(r'(\. )?"([^"\n]+)"', found[1]):
            binding, is_standard = EVERY_NAME if dot else "", "." not in name.partition("/")[0]
            yield Import(*found.span(), name, name, binding, is_standard=is_standard)


def _by_pattern(pattern: str, text: str) -> Iterator[Import]:
    """The last group that matches is the module's name."""
    for found in re.finditer(pattern, text, re.MULTILINE):
        name = found[found.lastindex or 0]
        module = name if name.startswith(".") else re.sub(r"\.|::|\\+", "/", name).strip("/")
        yield Import(*found.span(), name.rstrip(":."), module)


def _php(text: str) -> Iterator[Import]:
    """A name with no namespace is PHP's own. A base can be named in full, with no `use`."""
    uses = _by_pattern(r"^use (?:function |const )?([\w\\]+)[^;]*;", text)
    bases = _by_pattern(r"\bextends (\\[\w\\]+)", text)
    for each in (*uses, *(base._replace(end=base.start) for base in bases)):
        yield each._replace(is_standard="/" not in each.module)


_JVM: Final = partial(_by_pattern, r"^import (?:static )?(\w[\w.]*)(?:\*| as \w+)?")
_C: Final = partial(_by_pattern, r"""^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)""")

_READERS: Final[dict[str, Callable[[str], Iterator[Import]]]] = {
    "python": _python,
    "typescript": _javascript,
    "go": _go,
    "java": _JVM,
    "kotlin": _JVM,
    "csharp": partial(
        _by_pattern, r"^[ \t]*(?:global )?using (?:static )?(?:\w+ = )?(\w[\w.]*)(?:<.*>)?;"
    ),
    "rust": partial(_by_pattern, r"^[ \t]*(?:pub(?:\(\w+\))? )?use (?:::)?((?:\w+:*)++)[^;]*;"),
    "c": _C,
    "cpp": _C,
    "ruby": partial(_by_pattern, r"""^[ \t]*require(?:_relative)?[ (]+["']([^"'\n]+)["']"""),
    "php": _php,
    "swift": partial(_by_pattern, r"^(?:@\w+ )*import (?:(?:struct|class|enum|func) )?(\w+)"),
}
