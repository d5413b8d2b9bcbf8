"""Small projects with their answers in comments: the files under `graph/cases`.

A line `-- path --` starts a file. In a comment, `@def LABEL` names the declaration on that line,
and each of these gives exactly the labels that the line has such an edge to, perhaps none:

    @calls  @refs  @builds  @callsvalue  @imports  @extends  @implements  @overrides

`@unresolved NAME...` gives exactly the line's unresolved calls. A file is labelled by its path.
"""

import os
import re
from collections import defaultdict
from pathlib import Path

from brevi.graph import facts, languages
from brevi.graph.edges import EdgeKind
from brevi.graph.sync import resolution

FOLDER = Path(os.environ.get("BREVI_TEST_CASES") or Path(__file__).parent / "graph" / "cases")
ALL = sorted(FOLDER.rglob("*.txtar"))

EDGES = {
    "calls": {EdgeKind.CALLS, EdgeKind.INSTANTIATES},
    "refs": {EdgeKind.REFERENCES},
    "builds": {EdgeKind.BUILDS},
    "callsvalue": {EdgeKind.CALLS_VALUE},
    "imports": {EdgeKind.IMPORTS},
    "extends": {EdgeKind.EXTENDS},
    "implements": {EdgeKind.IMPLEMENTS},
    "overrides": {EdgeKind.OVERRIDES},
}
_MARK = re.compile(rf"(?<=[ /#])@(def|unresolved|{'|'.join(EDGES)})\b((?: +[^\s@*]+)*)")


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
        if languages.language_of(path)
    }


def project(files, extracted):
    providers = defaultdict(list)
    for path in sorted(extracted):
        for key in extracted[path].provides:
            providers[key].append(path)
    manifests = {path: text for path, text in files.items() if languages.is_manifest(path)}
    return resolution.project(set(extracted), providers, manifests, extracted.__getitem__)


def name(path):
    return path.relative_to(FOLDER).with_suffix("").as_posix()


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
