"""Reads the settings of test runners: which files they collect, and what they load for each test.

Brevi runs none of a project's code. From settings that are a script, such as `vitest.config.ts`,
it reads only the literal values. Tests are also recognised by their content, so a pattern that is
computed is rarely a loss.
"""

from __future__ import annotations

import configparser
import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.languages import language_of, lexicon_of
from brevi.graph.project_model import globs
from brevi.graph.project_model.fields import json_object, strings, table, toml_table


class Runner(NamedTuple):
    """The settings in one file. They apply to the files in and below its folder."""

    language: str
    collects: Callable[[str], bool]
    """Whether the settings make a test of a file, given its path from that folder."""
    preloads: str = ""
    """Text that names the files which the runner loads for every test."""
    doctest_mark: str = ""
    """A regular expression for the examples that the runner runs in source files."""
    unloaded: frozenset[str] = frozenset()
    """The strings in the settings that only say what to skip, to measure or to build."""
    calls_preloads: bool = True
    """Whether the runner may also call what those files declare."""


def is_runner_settings(path: str) -> bool:
    return matches(_SETTINGS, path)


def read_runner(path: str, text: str) -> Runner:
    """Raise `ValueError` if the text does not parse."""
    return next(read for files, read in _READERS.items() if matches(files, path))(path, text)


def _pytest(path: str, text: str) -> Runner:
    options = _pytest_toml(text) if path.endswith(".toml") else _pytest_ini(text)
    files = options.get("python_files", "")
    modules = re.findall(r"(?<!\S)-p\s*([\w.]+)", options.get("addopts", ""))
    modules += options.get("DJANGO_SETTINGS_MODULE", "").split()
    # These options are as often in a command, such as tox's.
    doctests = " ".join(re.findall(r"""--doctest-glob[= ]["']?([^\s"']+)""", text))
    notebooks = " *.ipynb" if re.search(r"--nb(make|val)\b", text) else ""
    return Runner(
        "python",
        lambda file: matches(files if file.endswith(".py") else doctests + notebooks, file),
        _python_files([*modules, *_pytest_plugins(text)]),
        r"^[ \t]*>>> " if "--doctest-modules" in text else "",
    )


def _setup_script(_path: str, text: str) -> Runner:
    return Runner("python", lambda _file: False, _python_files(_pytest_plugins(text)))


def _pytest_plugins(text: str) -> list[str]:
    """Return the modules of the entry points, which every format writes as `name = module`."""
    entries = re.findall(r"""pytest11["'\]\s:=\[{]*((?:(?!\n\S+ *=\s*\n)[^\[\]}])*)""", text)
    return re.findall(r"""=\s*["']?([\w.]+)""", " ".join(entries))


def _python_files(modules: list[str]) -> str:
    paths = (name.replace(".", "/") for name in modules)
    return " ".join(f"{path}.py {path}/__init__.py" for path in paths)


def _pytest_toml(text: str) -> dict[str, str]:
    document = toml_table(text)
    options = table(table(document.get("tool")).get("pytest") or document.get("pytest"))
    options = options | table(options.get("ini_options"))
    return {name: " ".join(strings(value)) for name, value in options.items()}


def _pytest_ini(text: str) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(error) from error
    sections = filter(parser.has_section, ("pytest", "tool:pytest"))
    return {name: value or "" for section in sections for name, value in parser.items(section)}


_NODE_RUNNERS: Final = ("jest", "mocha", "ava", "tap", "jasmine")
_GLOB_KEYS: Final = frozenset({"testMatch", "spec", "specs", "spec_files", "specPattern"})
_NESTED_GLOB_KEYS: Final = frozenset({("test", "include"), ("ava", "files"), ("tap", "files")})
_COMMAND: Final = re.compile(r"\b(?:_?mocha|ava|tape?|jasmine|uvu|node|tsx|(?:bun|deno) test) (.*)")
_PRELOAD_OPTION: Final = re.compile(
    r"(?<![\w-])(?:-[rc]|--(?:require|import|loader|file|config|preload|setup\w*))[ =]\S+"
)
_KEY_OR_BRACE: Final = re.compile(r'(?<![\w$"])([\w$]++|"++)\s*+:\s*+|[{}]')
_VALUE: Final = re.compile(r'"+|\[[\s",]*')
_MOST_REPEATS: Final = 3


def _package_json(_path: str, text: str) -> Runner:
    document = json_object(text)
    settings = json.dumps({name: document.get(name) for name in _NODE_RUNNERS})
    scripts = table(document.get("scripts"))
    script = ";".join(s for name in scripts if "test" in name for s in strings(scripts[name]))
    commands = [found[1] for found in map(_COMMAND.search, re.split(r"[&|;]", script)) if found]
    arguments = [word for each in commands for word in _PRELOAD_OPTION.sub("", each).split()]
    files = [word.strip("'\"") for word in arguments if language_of(word.strip("'\""))]
    preloads = " ".join([settings, *commands, *_PRELOAD_OPTION.findall(script)])
    return _node(settings, "", files)._replace(preloads=preloads)


def _node_settings(path: str, text: str) -> Runner:
    if path.endswith((".yml", ".yaml")):
        import yaml

        try:
            text = json.dumps(yaml.load(text, yaml.BaseLoader))
        except yaml.YAMLError as error:
            raise ValueError("not valid YAML") from error
    runner = _node(text, posixpath.basename(path).partition(".")[0], [])
    # A script's own imports and strings say what it loads.
    return runner if language_of(path) else runner._replace(preloads=text)


def _node(text: str, tool: str, patterns: list[str]) -> Runner:
    tests: list[Callable[[str], object]] = []
    unloaded = set()
    for parent, key, value in _literal_settings(text):
        if re.search(
            r"(?i)exclude|ignore|coverage|^(input|entry|lib)|(input|entry)$", parent + key
        ):
            unloaded.add(value[1:-1])
        elif key == "testRegex" or (key == "testMatch" and value.startswith("/")):
            tests.append(_regex_test(value))
        elif key in _GLOB_KEYS or (parent or tool, key) in _NESTED_GLOB_KEYS:
            patterns.append(value[1:-1])
    plain = [glob for pattern in patterns for glob in _plain_globs(pattern)]
    tests.append(lambda file: any(globs.matches(file, f"**/{glob}") for glob in plain))

    def collects(file: str) -> bool:
        return language_of(file) == "typescript" and any(test(file) for test in tests)

    return Runner("typescript", collects, unloaded=frozenset(unloaded))


def _literal_settings(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield the enclosing key, the key and each literal of a value, with its delimiters."""
    mask = lexicon_of("typescript").mask(text.encode("ascii", "replace")).decode()
    parents, key = [""], ""
    for found in _KEY_OR_BRACE.finditer(mask):
        if found[0] == "{":
            parents.append(key)
        elif found[0] == "}":
            parents = parents[:-1] or parents
        key = text[slice(*found.span(1))].strip("'\"") if found[1] else ""
        if key and (value := _VALUE.match(mask, found.end())):
            for literal in re.compile('"+').finditer(mask, *value.span()):
                yield parents[-1], key, text[slice(*literal.span())]


def _plain_globs(pattern: str) -> list[str]:
    """Rewrite `?(a|b)` and its kin as braces, and expand those. An exclusion is not applied."""
    if pattern.startswith("!"):
        return []
    pattern = re.sub(r"[*!]\([^()]*\)", "*", pattern.removeprefix("<rootDir>"))
    pattern = re.sub(r"\?\(([^()]*)\)", r"{\1,}", pattern)
    pattern = re.sub(r"[+@]?\(([^()]*)\)", r"{\1,\1}", pattern).replace("|", ",")
    return [glob.lstrip("./") for glob in globs.expand_braces(pattern)]


def _regex_test(literal: str) -> Callable[[str], object]:
    """A cloned pattern could take for ever to match. All test code stands in for such a one."""
    pattern = literal[1:-1] if literal.startswith("/") else literal[1:-1].replace("\\\\", "\\")
    is_slow = re.search(r"\)[*+{]", pattern) or len(re.findall(r"[*+{]", pattern)) > _MOST_REPEATS
    if is_slow or pattern.count("?") + pattern.count("|") > 5 * _MOST_REPEATS:
        return is_test_code
    try:
        compiled = re.compile(pattern)
    except re.error:
        return is_test_code
    return lambda file: compiled.search(f"/{file}")


def _bun(_path: str, text: str) -> Runner:
    document = toml_table(text)
    loaded = (each.get("preload") for each in (document, table(document.get("test"))))
    return Runner(
        "typescript", lambda _file: False, " ".join(s for x in loaded for s in strings(x))
    )


def _composer(_path: str, text: str) -> Runner:
    document = json_object(text)
    loaded = (table(document.get(key)).get("files") for key in ("autoload", "autoload-dev"))
    files = " ".join(file for each in loaded for file in strings(each))
    return Runner("php", lambda _file: False, files, calls_preloads=False)


def _phpunit(_path: str, text: str) -> Runner:
    """The rest of this file names all the source, for coverage."""
    loaded = re.findall(r"""\b(?:bootstrap|class)=["']([^"']+)""", text)
    return Runner("php", lambda _file: False, " ".join(loaded))


def _rspec(_path: str, text: str) -> Runner:
    required = re.findall(r"(?:--require|-r)[ =](\S+)", text)
    return Runner("ruby", lambda _file: False, " ".join(f"{name}.rb" for name in required))


_READERS: Final[dict[str, Callable[[str, str], Runner]]] = {
    "pytest.ini .pytest.ini pytest.toml .pytest.toml pyproject.toml tox.ini setup.cfg": _pytest,
    "setup.py": _setup_script,
    "package.json": _package_json,
    "bunfig.toml": _bun,
    "composer.json": _composer,
    "jest*.json jest*.config.* vite*.config.* vitest.workspace.* playwright*.config.*"
    " cypress.config.* ava.config.* wdio*.conf.* .mocharc.* jasmine.json jasmine.mjs"
    " mocha.opts": _node_settings,
    "phpunit*.xml phpunit*.xml.dist": _phpunit,
    ".rspec": _rspec,
}
_SETTINGS: Final = " ".join(_READERS)

RESOURCES: Final = "src/*/resources/*"
"""Files that Java's libraries find on the class path, for every test, with no code naming them."""
