"""Small projects with their answers in comments: the files under `graph/cases`.

A line `-- path --` starts a file. In a comment, each of these marks lists the targets of one kind
of edge:

    @calls  @refs  @builds  @callsvalue  @imports  @extends  @implements  @overrides

A line must have exactly the edges that it is marked with, so an unmarked line must have none. A
mark without targets only tells the reader that the absence is the point of the line.

A target is a file's path, or a qualified name such as `Cart.add` if only one declaration in the
case has it. Otherwise `@def LABEL` names the declarations on its line. A route's lambda is
`inline`. `@overrides outside` marks a method that may override one from outside the project.

A case that has one of these marks lists every use of a name in the same way, by its role:

    @reads  @writes  @types  @inherits  @takes (an imported name)  @implicit  @strings

These mark what frameworks add. A method of `ANY` stands for `*`:

    @routes GET/items/{id}>HANDLER...   @middleware TARGET...   @requests GET/items/{id}...
    @enters KIND:TARGET...

A case that has one of these marks lists all that flow finds, and leaves out of `@unresolved` the
calls that flow settles. The last is for every target that only tests pass in:

    @flows (a call)  @flowrefs (a method or property that is read)  @flowimplicit  @testflows

Two more marks are just as exact. `@unresolved NAME...` lists the calls whose target Brevi cannot
tell, and `@problem WORD` gives the first word of a problem that it reports, such as `syntax`.

These describe the symbols that a line declares, and are checked only where they are written:

    @kind KIND  @name QUALIFIED  @lines COUNT  @doc WORD...  @signature WORD...

BREVI_TEST_CASES names another folder of cases. Those may be marked in part, so only their marks
are checked.
"""

import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from msgspec import msgpack

from brevi.graph import facts, languages
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import TEST_FLOW, UNNAMED_BASE, EdgeKind
from brevi.graph.flow.shard import Shard
from brevi.graph.project_model import is_read_by_model
from brevi.graph.project_model.model import ProjectModel
from brevi.graph.resolve import Resolver
from brevi.graph.routes.linking import link
from brevi.graph.routes.paths import shown
from brevi.graph.routes.statements import Position
from brevi.graph.routes.terms import Term
from brevi.graph.sync import resolution
from brevi.graph.uses import Role

OWN_FOLDER = Path(__file__).parent / "graph" / "cases"
FOLDER = Path(os.environ.get("BREVI_TEST_CASES") or OWN_FOLDER)
ALL = sorted(FOLDER.rglob("*.txtar"))

VERBS = {
    EdgeKind.CALLS: "calls",
    EdgeKind.INSTANTIATES: "calls",
    EdgeKind.REFERENCES: "refs",
    EdgeKind.BUILDS: "builds",
    EdgeKind.CALLS_VALUE: "callsvalue",
    EdgeKind.IMPORTS: "imports",
    EdgeKind.EXTENDS: "extends",
    EdgeKind.IMPLEMENTS: "implements",
    EdgeKind.OVERRIDES: "overrides",
}
ROLES = {
    Role.READ: "reads",
    Role.WRITE: "writes",
    Role.TYPE: "types",
    Role.INHERIT: "inherits",
    Role.IMPORT: "takes",
    Role.IMPLICIT: "implicit",
    Role.STRING: "strings",
}
_ROUTING = ("routes", "middleware", "requests", "enters")
FLOW_VERBS = ("flows", "flowrefs", "flowimplicit", "testflows")
_OPTIONAL = ("kind", "name", "lines", "doc", "signature")
_EVERY_VERB = "|".join(
    [
        "def",
        "unresolved",
        "problem",
        *_ROUTING,
        *_OPTIONAL,
        *VERBS.values(),
        *ROLES.values(),
        *FLOW_VERBS,
    ]
)
_MARK = re.compile(rf"(?<=[ /#])@({_EVERY_VERB})\b((?: +(?!-->|%>|\\n|\")[^\s@*]+)*)")


def read(path):
    """The files of a case, by path."""
    _, *pieces = re.split(r"^-- (.+) --\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def marks(files):
    """Each mark as (path, line, verb, words)."""
    return [
        (path, number, verb, words.split())
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for verb, words in _MARK.findall(line)
    ]


def extract(files):
    """The facts of each source file, as they come back from storage."""
    return {
        path: facts.decode(facts.encode(languages.extract(path, text.encode())))
        for path, text in sorted(files.items())
        if languages.holds_code(path, text.encode())
    }


def project(files, extracted):
    providers = defaultdict(list)
    for path in sorted(extracted):
        for key in extracted[path].provides:
            providers[key].append(path)
    manifests = {p: text for p, text in files.items() if is_read_by_model(p, text.encode())}
    return resolution.project(
        set(extracted), providers.get, ProjectModel(manifests), extracted.__getitem__
    )


def target_names(files, extracted):
    """The names that a mark may use for each symbol, by its id."""
    labels = {(path, line): words[0] for path, line, verb, words in marks(files) if verb == "def"}
    symbols = [
        (path, each) for path in extracted for each in extracted[path].declarations[1:] if each.id
    ]
    uses = Counter([*labels.values(), *(each.qualified for _, each in symbols)])
    names = {file.declarations[0].id: [path] for path, file in extracted.items()}
    for path, each in symbols:
        label = [labels[path, each.line]] if (path, each.line) in labels else []
        qualified = [each.qualified] if uses[each.qualified] == 1 else []
        names[each.id] = [*label, *qualified] or [f"{path}:{each.line}"]
        if each.name.startswith("<"):
            names[each.id] = ["inline", *names[each.id]]
    return names


def flow_of(resolutions):
    """What flow finds in each file that has a summary, by path."""
    paths = [path for path, each in resolutions.items() if each.summary]
    solved = dict(Shard(dict(enumerate(resolutions[path].summary for path in paths))).solve())
    return {path: solved[file] for file, path in enumerate(paths)}


def answers(files):
    """Everything that Brevi says of a case, as (path, line, verb, the words that may mark it)."""
    extracted = extract(files)
    resolver = Resolver(project(files, extracted))
    names = target_names(files, extracted)
    has_uses = any(verb in ROLES.values() for _, _, verb, _ in marks(files))
    statements = []
    resolutions = {path: resolver.resolve(path) for path in extracted}
    has_flow = any(verb in FLOW_VERBS for _, _, verb, _ in marks(files))
    flows = flow_of(resolutions) if has_flow else {}
    for path, file in extracted.items():
        resolved, settled = resolutions[path], set()
        for line, _, role, _, target, evidence in flows[path].uses if path in flows else ():
            verb = {Role.CALL: "flows", Role.IMPLICIT: "flowimplicit"}.get(role, "flowrefs")
            settled |= {line} if role == Role.CALL else set()
            yield path, line, "testflows" if evidence == TEST_FLOW else verb, names[target]
        statements += [(path, each) for each in resolved.routing]
        for line, _, role, _, target, _ in resolved.names.uses if has_uses else ():
            if role in ROLES:
                yield path, line, ROLES[role], names[target]
        for edge in (each for each in resolved.edges if each.evidence != UNNAMED_BASE):
            if edge.kind == EdgeKind.ENTERS:
                yield (
                    path,
                    edge.line,
                    "enters",
                    [f"{edge.evidence}:{n}" for n in names[edge.target]],
                )
                continue
            outside = edge.kind == EdgeKind.OVERRIDES and edge.target == edge.source
            yield path, edge.line, VERBS[edge.kind], ["outside"] if outside else names[edge.target]
        for call in (each for each in resolved.unresolved if each.line not in settled):
            yield path, call.line, "unresolved", [call.name]
        for problem in file.problems:
            yield path, problem.line, "problem", [problem.message.split()[0]]
        for symbol in (each for each in file.declarations[1:] if each.id):
            for verb, words in _described(symbol).items():
                yield from ((path, symbol.line, verb, [word]) for word in words)
    yield from _routing(statements, names)


def _routing(statements, names):
    def label(route):
        return route.method.replace("*", "ANY") + shown(route.pattern)

    routes, requests = link(
        [
            (
                Position(path, each.line, each.column, each.source, "", is_test_code(path)),
                msgpack.decode(each.term, type=Term),
            )
            for path, each in statements
        ]
    )
    for route in routes:
        handlers = names[route.handler] if route.handler else [route.written_handler]
        yield *route.position[:2], "routes", [f"{label(route)}>{each}" for each in handlers]
        yield from ((*route.position[:2], "middleware", names[each]) for each in route.middleware)
    for request in requests:
        for each in request.routes:
            yield *request.position[:2], "requests", [label(each)]


def _described(symbol):
    return {
        "kind": [symbol.kind],
        "name": symbol.qualified.split(),
        "lines": [str(symbol.end_line - symbol.start_line + 1)],
        "doc": symbol.doc.split(),
        "signature": symbol.signature.split(),
    }


def mismatches(files, *, fully_marked=FOLDER == OWN_FOLDER):
    """A message for each place where Brevi's answer differs from the marks."""
    marked = {(path, line, verb): set(words) for path, line, verb, words in marks(files)}
    found = defaultdict(set)
    for path, line, verb, choices in answers(files):
        if fully_marked and verb not in _OPTIONAL:
            marked.setdefault((path, line, verb), set())
        used = [each for each in choices if each in marked.get((path, line, verb), ())]
        found[path, line, verb].add(used[-1] if used else choices[0])
    return [
        f"{path}:{line} @{verb}: marked {sorted(words)}, found {sorted(found[path, line, verb])}"
        for (path, line, verb), words in sorted(marked.items())
        if verb != "def" and words != found[path, line, verb]
    ]


def name(path):
    return path.relative_to(FOLDER).with_suffix("").as_posix()


def edit_used_declaration(files, chance):
    """The path of a declaration that another file has an edge to, and the files with it edited."""
    extracted = extract(files)
    resolver = Resolver(project(files, extracted))
    homes = {each.id: (p, each) for p, found in extracted.items() for each in found.declarations}
    used = [
        homes[edge.target]
        for path in extracted
        for edge in resolver.resolve(path).edges
        if homes[edge.target][0] != path and edge.kind != EdgeKind.IMPORTS
    ]
    if not used:
        path = chance.choice(sorted(files))
        return path, edit(files, path, chance)
    path, declaration = chance.choice(used)
    # The line of its name decides the most, so that line alone is the likelier choice.
    name, whole = (declaration.line,) * 2, (declaration.start_line, declaration.end_line)
    first, last = chance.choice([name, name, whole])
    lines, span = files[path].split("\n"), slice(max(first - 1, 0), last)
    text = "\n".join(lines[span])
    edits = (edit({path: text}, path, chance) for _ in range(10))
    lines[span] = next((each for each in edits if each.get(path) != text), {}).values()
    return path, {**files, path: "\n".join(lines)}


def edit(files, path, chance):
    """The files with one of them changed at random, or gone. The result need not be valid code."""
    lines = files[path].split("\n")
    words = list(re.finditer(r"\w+", re.sub(r"(#|//).*", lambda m: " " * len(m[0]), files[path])))
    at, other = chance.randrange(len(lines)), chance.randrange(len(lines))
    match chance.randrange(8) if words else 0:
        case 0:
            return {each: text for each, text in files.items() if each != path}
        case 1:
            del lines[at]
        case 2:
            lines.insert(at, lines[other])
        case 3:
            lines[at], lines[other] = lines[other], lines[at]
        case 4:
            renamed = re.sub(rf"\b{chance.choice(words)[0]}\b", "renamed", files[path])
            return {**files, path: renamed}
        case _:
            word, text = chance.choice(words), files[path]
            swapped = text[: word.start()] + chance.choice(words)[0] + text[word.end() :]
            return {**files, path: swapped}
    return {**files, path: "\n".join(lines)}
