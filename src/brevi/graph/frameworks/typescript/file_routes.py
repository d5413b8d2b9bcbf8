"""Routes that are files: those of Next.js, Nuxt and SvelteKit.

    app/(shop)/teas/[id]/route.ts     export function POST      POST /teas/{id}

A file states the route that its path would give it. The resolver keeps the route if the folder
above is an application of that framework: it has the framework's configuration, or depends on it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final, NamedTuple

from brevi.graph.expressions import FrameworkValue, Import, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.routing import Part, Style
from brevi.graph.languages.typescript.markers import MODULE, held, name_node
from brevi.graph.paths import join
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, Unit, Value
from brevi.graph.routes.paths import METHODS

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_PACKAGES: Final = {"next": "next", "nuxt": "nuxt", "svelte": "@sveltejs/kit"}
_UNSEEN: Final = re.compile(r"/(\([^/]*\)|@\w+)(?=/|$)")
"""A group or a slot, which is a folder but no part of the URL."""


class _Rule(NamedTuple):
    framework: str
    folder: str
    """Where the files are, below the application."""
    file: str
    """The rest of the path, without the extension. Its first group is the URL."""
    exports: str
    """What answers: `METHODS`, or names. Each name has its method, or its kind of entry point."""
    prefix: str = ""


_NEXT_FOLDERS: Final = r"((?:/(?!_|\(\.+\))[^/]+)*)"
_NUXT_FILE: Final = r"(/.+?)(?:\.(?P<method>get|head|post|put|patch|delete|options))?"
_NEXT_HOOKS: Final = "generateMetadata:hook generateStaticParams:hook"
_RULES: Final = (
    _Rule("next", "(src/)?app", f"{_NEXT_FOLDERS}/route", "METHODS"),
    _Rule("next", "(src/)?app", f"{_NEXT_FOLDERS}/page", f"default:GET {_NEXT_HOOKS}"),
    _Rule("next", "(src/)?app", "(.*)/(layout|template)", f"default:page {_NEXT_HOOKS}"),
    _Rule("next", "(src/)?app", "(.*)/(loading|(global-)?error|not-found|default)", "default:page"),
    _Rule(
        "next", "(src/)?app", "(.*)/(sitemap|robots|manifest|(.*-)?(image|icon))", "default:hook"
    ),
    _Rule("next", "(src/)?pages", "(/api/.+)", "default:*"),
    _Rule("next", "(src/)?pages", "(/_(app|document|error))", "default:page"),
    _Rule("next", "(src/)?pages", "(/.+)", "default:GET"),
    _Rule("next", "(src/)?(middleware|proxy)", "()", "default:hook middleware:hook proxy:hook"),
    _Rule("nuxt", "(src/)?server/api", _NUXT_FILE, "default:*", "/api"),
    _Rule("nuxt", "(src/)?server/routes", _NUXT_FILE, "default:*"),
    _Rule("nuxt", "(app/|src/)?pages", "(/.+)", "default:GET"),
    _Rule("nuxt", "(app/|src/|server/)?(middleware|plugins|layouts)", "(/.+)", "default:hook"),
    _Rule("svelte", "src/routes", r"(.*)/\+server", "METHODS fallback:*"),
    _Rule("svelte", "src/routes", r"(.*)/\+page(?:@.*)?", "default:GET load:hook"),
    _Rule("svelte", "src/routes", r"(.*)/\+page\.server", "actions:POST load:hook"),
    _Rule("svelte", "src/routes", r"(.*)/\+(layout.*|error)", "default:page load:hook"),
    _Rule("svelte", "src/hooks", r"(\.\w+)?", "handle:hook handleError:hook handleFetch:hook"),
)
_PATTERNS: Final = [
    re.compile(rf"(?P<root>(?:.*?/)??){re.sub(r'[(](?![?])', '(?:', each.folder)}{each.file}")
    for each in _RULES
]
_MAY_MATCH: Final = re.compile(
    "app/|pages/|server/|routes/|middleware|proxy|plugins/|layouts/|hooks"
)
_PAGE_LOADERS: Final = ("getServerSideProps", "getStaticProps", "getStaticPaths")


def _module(ts: TypeScript, marker: Marker) -> None:
    stem, seen = ts.path.rpartition(".")[0], set()
    for rule, pattern in zip(_RULES, _PATTERNS, strict=True) if _MAY_MATCH.search(stem) else ():
        if rule.framework not in seen and (found := pattern.fullmatch(stem)):
            seen.add(rule.framework)
            _file(ts, rule, found)


def _file(ts: TypeScript, rule: _Rule, found: re.Match[str]) -> None:
    url = _UNSEEN.sub("", rule.prefix + (found[2] or ""))
    url = url if rule.folder.endswith(("app", "src/routes")) else url.removesuffix("/index")
    if rule.framework == "nuxt" and rule.folder.endswith("pages"):  # as Nuxt 2 has it
        url = re.sub(r"/_(\w*)", lambda name: f"/[{name[1] or '...'}]", url)
    stated = rule.exports.replace("METHODS", " ".join([f"{each}:{each}" for each in METHODS]))
    key = f"{rule.framework} middleware {found['root']}"  # It may run for any request.
    everywhere = ts.ref(FrameworkValue("typescript.file_routes", key, ()))
    for name, _, kind in [each.partition(":") for each in stated.split()]:
        if not (export := ts.exports.get(name)):
            continue
        guarded = ts.ref(
            FrameworkValue("typescript.file_routes", rule.framework, (export,), found["root"])
        )
        symbol = held(ts, export)
        node = name_node(ts, ts.index_of(symbol))
        if kind.islower():
            ts.entry_point(kind, guarded, node)
            is_server = found.string.startswith(f"{found['root']}server/middleware/")
            if is_server or name == "handle" or rule.folder.endswith("proxy)"):
                ts.provide(key, ts.index_of(symbol))
            continue
        method = found.groupdict().get("method") or kind
        for handler in _handlers(ts, name, export, symbol):
            ts.routing.route(
                *(Style(rule.framework, "bracket"), node, None, method, url or "/", handler),
                middleware=[*(_loaders(ts, rule) if name == "default" else ()), everywhere],
                when=guarded,
            )


def _handlers(ts: TypeScript, name: str, export: Ref, symbol: Ref) -> list[Ref]:
    """Each of SvelteKit's form actions is a handler."""
    actions = ts.declarations[ts.index_of(ts.declarations[ts.index_of(symbol)].value)]
    return list(actions.members.values()) if name == "actions" and actions.members else [export]


def _loaders(ts: TypeScript, rule: _Rule) -> list[Part]:
    """What loads a page's data."""
    if rule.framework == "svelte":
        return [ts.ref(Import(f"./{each}.js", "load")) for each in ("+page", "+page.server")]
    return [ts.exports[each] for each in _PAGE_LOADERS if each in ts.exports]


class FileRoutes(Framework):
    declarations: ClassVar = {MODULE: _module}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """An export's value, if the folder `detail` is an application of the framework `name`."""
        if not node.operands:
            return self.values.union(map(self.evaluator.declared, self.files.provided(node.name)))
        root = node.detail.rstrip("/")
        configs = [join(root, f"{node.name}.config.{each}") for each in ("ts", "js", "mjs", "cjs")]
        is_stated = _PACKAGES[node.name] in self.files.model.node_imports.dependencies(root)
        if not (is_stated or any(map(self.files.exists, configs))):
            return UNKNOWN
        value = self.evaluator.value(unit, node.operands[0])
        return EXTERNAL if value is UNKNOWN else value


FRAMEWORK: Final = FileRoutes
