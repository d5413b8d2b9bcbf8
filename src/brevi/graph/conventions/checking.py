"""What each language rejects, when it compiles or runs a call."""

from __future__ import annotations

import builtins
import re
from typing import Final, NamedTuple

from brevi.graph.languages import language_of


class Checking(NamedTuple):
    counts_arguments: bool = True
    checks_types: bool = True
    override_may_take_fewer: bool = False
    """Whether a method may leave out the last parameters of the method that it overrides."""
    selects_by_arguments: bool = False
    """Whether the resolver looks a call up with its arguments, and so finds no misfit itself."""
    counts_results: bool = False
    declares_abstract_classes: bool = True
    """Otherwise a class may lack an abstract method, as long as nothing creates an instance."""
    fields_are_parameters: bool = False
    """Whether a class's fields may make its constructor, as a dataclass's do."""
    interfaces_require_fields: bool = False
    private_is_within_file: bool = False
    lists_bindings: bool = False
    """Whether a file's facts list every name that others can import from it."""
    imports_look_alike: bool = False
    """Whether an import of the project's own code is written like one of a library."""
    globals: frozenset[str] = frozenset()
    """Names that need no declaration, and that a project may once have had its own version of."""


_JAVASCRIPT_GLOBALS: Final = frozenset("""
    AbortController AbortSignal Awaited Blob Buffer Comment CustomEvent Document Element Event
    EventTarget File FormData Headers Image Location Node Notification Omit Option Range Request
    Response Selection Storage Text TextDecoder TextEncoder URL URLSearchParams WebSocket Window
    Worker __dirname __filename afterAll afterEach alert atob beforeAll beforeEach btoa
    clearInterval clearTimeout confirm console crypto describe document expect fetch global
    globalThis history it jest location navigator performance process queueMicrotask
    requestAnimationFrame require self setImmediate setInterval setTimeout structuredClone test vi
    window
""".split())  # fmt: skip  # noqa: SIM905

_ROWS: Final = {
    "cpp": Checking(selects_by_arguments=True, declares_abstract_classes=False),
    "csharp": Checking(selects_by_arguments=True),
    "go": Checking(counts_results=True, imports_look_alike=True),
    "java": Checking(private_is_within_file=True),
    "kotlin": Checking(selects_by_arguments=True, private_is_within_file=True),
    "php": Checking(counts_arguments=False, checks_types=False),
    "python": Checking(
        checks_types=False,
        declares_abstract_classes=False,
        fields_are_parameters=True,
        lists_bindings=True,
        imports_look_alike=True,
        globals=frozenset(dir(builtins)),
    ),
    "ruby": Checking(
        counts_arguments=False,
        checks_types=False,
        selects_by_arguments=True,
        declares_abstract_classes=False,
    ),
    "swift": Checking(selects_by_arguments=True),
    "typescript": Checking(
        override_may_take_fewer=True,
        interfaces_require_fields=True,
        private_is_within_file=True,
        lists_bindings=True,
        globals=_JAVASCRIPT_GLOBALS,
    ),
}
_NAMES_PACKAGES: Final = re.compile(
    r"(?:^|/)(?:requirements.*|setup\.(?:py|cfg)|pyproject\.toml|Pipfile|go\.(?:mod|work))$"
)
_UNCHECKED: Final = Checking(False, False, True, lists_bindings=True, globals=_JAVASCRIPT_GLOBALS)
_JAVASCRIPT: Final = (".cjs", ".js", ".jsx", ".mjs")


def checking_of(path: str) -> Checking:
    """A file that holds code among other text, such as a component, may be plain JavaScript."""
    language = language_of(path)
    if language is None or path.endswith(_JAVASCRIPT):
        return _UNCHECKED
    return _ROWS.get(language, Checking())


def names_packages(path: str) -> bool:
    """Whether a file can add a dependency whose imports look like the project's own."""
    return bool(_NAMES_PACKAGES.search(path))
