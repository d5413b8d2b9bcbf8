"""The table of formats: the files that hold code, though their extension is not their language's.

Some are plain code under another name, such as a `Rakefile` or a script with a `#!` line. The rest
hold *regions* of code among other text. Each of those formats has a module here, whose
`translate(path, source)` returns a `Translation`: code that an existing front end parses.
"""

from __future__ import annotations

import re
from importlib import import_module
from posixpath import splitext
from typing import TYPE_CHECKING, Final, NamedTuple

if TYPE_CHECKING:
    from brevi.graph.languages.formats.translation import Translation

HEAD_BYTES: Final = 4096
"""How much of a file's start may decide its format."""


class Format(NamedTuple):
    language: str
    extension: str = ""
    """The extension that the front end is shown, if it goes by one."""
    module: str = ""
    """The module that translates the file, unless all of it is code."""


_PYTHON: Final = Format("python", "py")
_RUBY: Final = Format("ruby")

_BY_EXTENSION: Final = {
    **{name: Format("typescript", "ts", name) for name in ("vue", "svelte", "astro")},
    "ipynb": Format("python", "py", "notebook"),
    **dict.fromkeys(("razor", "cshtml"), Format("csharp", module="razor")),
    "erb": Format("ruby", module="erb"),
    "blade.php": Format("php", module="blade"),
    "twig": Format("php", module="twig"),
    **dict.fromkeys(("jbuilder", "builder", "rabl", "thor", "podspec"), _RUBY),
    "wsgi": _PYTHON,
    **dict.fromkeys(("cu", "cuh", "ino", "cppm", "ixx"), Format("cpp")),
}
_RUBY_NAMES: Final = (
    "Appraisals Berksfile Brewfile Capfile Dangerfile Fastfile Gemfile Guardfile Podfile Rakefile"
    " rakefile Steepfile Thorfile Vagrantfile"
)
_BY_NAME: Final = {
    **dict.fromkeys(_RUBY_NAMES.split(), _RUBY),
    **dict.fromkeys(("SConstruct", "SConscript", "wscript"), _PYTHON),
}

_RUN_BY: Final = rb"\A#![^\n]*?[/ \t](?:%b)[\d.]*(?!\S)"
_SCRIPTS: Final = (
    (_RUN_BY % rb"python|pypy|uv run", _PYTHON),
    (_RUN_BY % rb"j?ruby", _RUBY),
    (_RUN_BY % rb"node|nodejs|zx", Format("typescript", "js")),
    (_RUN_BY % rb"deno|bun|tsx|ts-node", Format("typescript", "ts")),
    (_RUN_BY % rb"php", Format("php")),
)
_PHP: Final = (rb"<\?php\s", Format("php"))
_CPP: Final = (
    rb"(?m)^(?:template ?<|namespace [\w:]+ \{)|^\w[\w *&<>]{0,200}::~?\w+\(",
    Format("cpp"),
)
_C: Final = (
    rb"(?m)^#[ \t]*(?:pragma once|include <)|^\w[\w \t*]{0,200}\([^()]{0,400}\)[\s\w]{0,40}\{$",
    Format("c"),
)
_ROUTES: Final = re.compile(r"(?:^|/)config/(?:routes(?:/.+)?|routing\w*)\.ya?ml$")
_TEMPLATE: Final = re.compile(r"(?:^|/)templates/.*\.(?:html?|j2|jinja2?|txt|xml)$")
_JINJA: Final = rb"\{%[-+]?\s*[a-z]|\{\{-? *(?:\w+\.\w|\w+ ?\||url_for\()"
_BY_CONTENT: Final = {
    "jinja.html": ((_JINJA, Format("python", "py", "jinja")),),
    "routes.yaml": ((rb"\b_?(?:controller|resource):", Format("php", module="symfony_yaml")),),
    "": _SCRIPTS,
    **dict.fromkeys(("cgi", "fcgi"), _SCRIPTS),
    **dict.fromkeys(("module", "install", "theme", "profile", "engine"), (_PHP,)),
    # Assemblers, Pascal and `make` have `.inc` files too.
    "inc": (_PHP, _CPP, _C),
}


def format_of(path: str, head: bytes = b"") -> Format | None:
    """Return a file's format. `head` is the start of its text, which may decide it."""
    name, extension = _name_and_extension(path)
    if known := _BY_NAME.get(name) or _BY_EXTENSION.get(extension):
        return known
    rows = _BY_CONTENT.get(extension, ()) if head else ()
    return next((found for mark, found in rows if re.search(mark, head[:HEAD_BYTES])), None)


def may_have_format(path: str) -> bool:
    extension = _name_and_extension(path)[1]
    return extension in _BY_EXTENSION or extension in _BY_CONTENT


def is_jinja(path: str) -> bool:
    """Whether a file is placed and named like a template of Django or Jinja."""
    return "templates/" in path and _TEMPLATE.search(path) is not None


def depends_on_content(path: str) -> bool:
    """Whether only the start of the file's text can tell if it holds code."""
    name, extension = _name_and_extension(path)
    return extension in _BY_CONTENT and name not in _BY_NAME


def translate(path: str, source: bytes) -> Translation | None:
    """Return the code in a file that has regions, or None for any other file."""
    found = format_of(path, source)
    if not found or not found.module:
        return None
    translation: Translation = import_module(f"{__name__}.{found.module}").translate(path, source)
    return translation


def plain_path(path: str, source: bytes, translation: Translation | None) -> str:
    """Return the path that a front end is shown, with the extension of the file's code."""
    found = format_of(path, source)
    extension = (translation and translation.extension) or (found and found.extension)
    return f"{splitext(path)[0]}.{extension}" if extension else path


def _name_and_extension(path: str) -> tuple[str, str]:
    """Some formats have an extension with a dot, which tells them from other such files."""
    name = path.rpartition("/")[2]
    if name.endswith(".blade.php"):
        return name, "blade.php"
    if name.endswith("ml") and _ROUTES.search(path):
        return name, "routes.yaml"
    if is_jinja(path):
        return name, "jinja.html"
    return name, name.rpartition(".")[2] if "." in name else ""
