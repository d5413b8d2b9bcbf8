"""The MCP tools. Each is a class of arguments that makes one call to the library.

A tool's docstring is its description for the model. Every word of it costs tokens in every request.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, ClassVar, Final, Literal, NamedTuple

from msgspec import Meta, Struct

from brevi.agents.mcp.worktrees import counterparts
from brevi.errors import BreviError, NotFoundError
from brevi.graph import render
from brevi.graph.api import DEFAULT_BUDGET, REVIEW_BUDGET, Graph
from brevi.graph.conventions.commands import Format
from brevi.windows import native_path, output_text

INSTRUCTIONS: Final = (
    # Codex shows only the first 250 characters.
    "Start a coding task with `context`. To find or read code, try `refs`, `callers` and `show` "
    "before grep or whole files. After editing, call `review`. `recall` returns what a `[brevi` "
    "line left out of a command's output. "
    "Answers come from static analysis of the saved files (Python, TypeScript, JavaScript, Go, "
    "Java, Kotlin, C#, Rust, Ruby, PHP, C, C++, Swift), which can miss dynamic calls. A symbol is "
    "a name, a qualified name (Cart.add) or path:line. Paths are relative to the project's root."
)

REMEDIES: Final = render.Remedies(
    limit="raise `limit`",
    depth="`depth`",
    unresolved="`unresolved` lists them",
    others="the brevi command's --json lists all",
    derived="`refs` with the role `implementations` lists all",
)

_GREP_SECONDS: Final = 10

Text = Annotated[str, Meta(min_length=1, max_length=4096)]
Count = Annotated[int, Meta(ge=1)]
Budget = Annotated[int, Meta(ge=1, description="Tokens")]
Unresolved = Annotated[bool, Meta(description="Also list calls of unknown target")]
Role = Literal[
    "all",
    "call",
    "read",
    "write",
    "type",
    "inherit",
    "import",
    "override",
    "implicit",
    "string",
    "implementations",
]


class Project(NamedTuple):
    start: Path
    graph: Graph

    def inside(self, path: str) -> str:
        root, path = self.graph.root, native_path(path)
        if "\0" in path or not Path(os.path.realpath(root / path)).is_relative_to(root):
            raise BreviError(f"{path}: leads outside the project at {root}")
        return path


class Tool(Struct, forbid_unknown_fields=True):
    uses_graph: ClassVar[bool] = True
    comment: ClassVar[str] = ""
    """What starts a line of the answer that is no part of its content."""
    remedy: ClassVar[str] = "ask a narrower question, or run the brevi command"
    """The advice to give when an answer is too long."""

    def answer(self, project: Project) -> Iterable[str]:
        raise NotImplementedError


class Context(Tool):
    """The files, source, callers and tests that matter to a task, an error or a stack trace."""

    task: Annotated[str, Meta(min_length=1)]
    budget: Budget = DEFAULT_BUDGET

    def answer(self, project: Project) -> Iterable[str]:
        from brevi.graph.tasks.context import lines

        return lines(project.graph.context(self.task, budget=self.budget))


class Search(Tool):
    """Find symbols by the words of their name or doc line."""

    text: Text
    limit: Count = 20

    def answer(self, project: Project) -> Iterable[str]:
        return render.matches(project.graph.search(self.text, limit=self.limit), REMEDIES)


class Show(Tool):
    """A symbol's source, up to `limit` lines, with its bases and what derives from it."""

    remedy = "read those lines from the file"
    symbol: Text
    limit: Count = 120

    def answer(self, project: Project) -> Iterable[str]:
        return render.definitions(project.graph.show(self.symbol, limit=self.limit), REMEDIES)


class Outline(Tool):
    """What a file declares, with lines and signatures. With no path, a map of the project's main
    symbols within `budget`."""

    path: str = ""
    limit: Count = 200
    budget: Budget = DEFAULT_BUDGET

    def answer(self, project: Project) -> Iterable[str]:
        if self.path:
            path = project.inside(self.path)
            return render.outline(project.graph.outline(path, limit=self.limit), REMEDIES)
        from brevi.graph.tasks.project_map import lines

        return lines(project.graph.map(budget=self.budget))


class Refs(Tool):
    """Every use of a symbol, and each unsettled place in any text file where its name may mean
    it: all that grep -w finds, less comments and namesakes. Also works on a removed name."""

    symbol: Text
    role: Role = "all"
    tests: bool = True
    limit: Count = 100

    def answer(self, project: Project) -> Iterable[str]:
        if self.role == "implementations":
            derived = project.graph.implementations(self.symbol, limit=self.limit)
            return render.implementations(derived, REMEDIES)
        role = None if self.role == "all" else self.role
        found = project.graph.refs(self.symbol, role=role, tests=self.tests, limit=self.limit)
        return render.uses(found, REMEDIES, self.symbol)


class _Walk(Tool):
    symbol: Text
    depth: Count = 1
    limit: Count = 50
    unresolved: Unresolved = False


class Callers(_Walk):
    """What calls or otherwise uses a symbol, also through an interface or a base method, with each
    call's line."""

    def answer(self, project: Project) -> Iterable[str]:
        found = project.graph.callers(
            self.symbol, depth=self.depth, limit=self.limit, unresolved=self.unresolved
        )
        return render.callers(found, REMEDIES)


class Callees(_Walk):
    """What a symbol calls or refers to within the project."""

    def answer(self, project: Project) -> Iterable[str]:
        found = project.graph.callees(
            self.symbol, depth=self.depth, limit=self.limit, unresolved=self.unresolved
        )
        return render.callees(found, REMEDIES)


class Impact(_Walk):
    """What a change to a symbol can affect, nearest first, each with its chain of calls."""

    depth: Count = 3

    def answer(self, project: Project) -> Iterable[str]:
        found = project.graph.impact(
            self.symbol, depth=self.depth, limit=self.limit, unresolved=self.unresolved
        )
        return render.impact(found, REMEDIES)


class CallPath(Tool):
    """A shortest chain of calls from one symbol to another."""

    start: Text
    end: Text
    unresolved: Unresolved = False

    def answer(self, project: Project) -> Iterable[str]:
        found = project.graph.path(self.start, self.end, unresolved=self.unresolved)
        return render.route(found, REMEDIES)


class Routes(Tool):
    """The HTTP routes with their handlers, or those that answer `text`, such as "POST /items/7".
    A route is a symbol for the other tools."""

    text: str = ""
    limit: Count = 100

    def answer(self, project: Project) -> Iterable[str]:
        return render.routes(project.graph.routes(self.text, limit=self.limit), REMEDIES)


class Affected(Tool):
    """The test files that a change can reach, nearest first. The change is `files`, or else the
    working tree's diff from the git ref `since` (HEAD). `why` adds the chains; `format` gives a
    command."""

    files: tuple[Text, ...] = ()
    since: str = ""
    why: bool = False
    format: Format | None = None
    budget: Budget = DEFAULT_BUDGET

    def answer(self, project: Project) -> Iterable[str]:
        from brevi.graph.tasks.affected.render import summary

        files = [project.inside(file) for file in self.files]
        selection = project.graph.affected(files, since=self.since or None, format=self.format)
        return summary(selection, self.budget, why=self.why)


class Review(Tool):
    """After editing: what the working tree's change broke, the symbols that it touched, the tests
    to run and what it left unused. `since` reviews a branch from that git ref."""

    since: str = ""
    budget: Budget = REVIEW_BUDGET

    def answer(self, project: Project) -> Iterable[str]:
        from brevi.graph.tasks.review.render import lines

        return lines(project.graph.review(since=self.since or None, limit=self.budget), self.budget)


class Recall(Tool):
    """The original of a shortened command output, by the ID in its `brevi recall ID` line."""

    uses_graph = False
    remedy = "choose lines with `lines` or `grep`, and part of a line with `chars` or `around`"
    id: Text
    lines: Annotated[str, Meta(description="A-B, A or A-")] = ""
    grep: Annotated[str, Meta(description="Python regex")] = ""
    chars: Annotated[str, Meta(description="A-B of each line")] = ""
    around: Annotated[int, Meta(ge=0, description="Only N chars beside each match")] = 0
    numbered: bool = False

    def answer(self, project: Project) -> Iterable[str]:
        try:
            data = self._read(project.graph.root)
        except NotFoundError as error:
            elsewhere = "If it was shortened in another folder, run the `brevi recall` command."
            raise BreviError(f"{error}. {elsewhere}") from None
        if not data and self.grep:
            return [f"No line matches {self.grep}"]
        return [output_text(data, "backslashreplace")]

    def _read(self, root: Path) -> bytes:
        from functools import partial

        from brevi.graph.sync.executors import ProcessPool

        read = partial(
            _recall_in_any,
            counterparts(root),
            self.id,
            lines=self.lines or None,
            grep=self.grep or None,
            chars=self.chars or None,
            around=self.around or None,
            numbered=self.numbered,
        )
        if not self.grep:
            return read()
        # A search cannot be interrupted, and would stop all of this process's threads.
        pool = ProcessPool(1, preload=())
        try:
            return pool.submit(read).result(_GREP_SECONDS)
        except TimeoutError:
            raise BreviError(f"grep took over {_GREP_SECONDS} s; use a simpler pattern") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _recall_in_any(roots: list[Path], archive_id: str, **options: Any) -> bytes:
    """An id may come from before the agent moved, or from a subagent in a worktree."""
    from brevi.output.api import recall

    for root in roots[1:]:
        with suppress(NotFoundError):
            return recall(archive_id, project=root, **options)
    return recall(archive_id, project=roots[0], **options)


class SkillsSearch(Tool):
    """Find the installed skills that bear on a task, each with the file to read."""

    uses_graph = False
    query: Annotated[str, Meta(min_length=1)]
    limit: Count = 5

    def answer(self, project: Project) -> Iterable[str]:
        from brevi.catalog.api import SkillCatalog

        catalog = SkillCatalog(project=project.start)
        found = catalog.search(self.query)
        if not found:
            yield f"No match among {render.counted(len(catalog.skills), 'installed skill')}."
        for skill in found[: self.limit]:
            yield f"{skill.name} ({skill.location}): {skill.description}"
        yield from render.omission(len(found[self.limit :]), REMEDIES)


class IgnoreGenerate(Tool):
    """A .gitignore for this project that hides no tracked file. Writes nothing."""

    uses_graph = False
    remedy = "`brevi ignore generate` prints it all"
    comment = "# "
    extra: Annotated[tuple[Text, ...], Meta(description="More patterns")] = ()

    def answer(self, project: Project) -> Iterable[str]:
        from brevi.ignore.api import Gitignore

        generated = Gitignore(project.start).generate(extra=self.extra)
        # The notes are comments, so that the answer can be saved as it is.
        notes = "".join(f"# {' '.join(note.splitlines())}\n" for note in generated.notes)
        return [generated.text + notes]


class IgnoreCheck(Tool):
    """What the project's .gitignore files fail to ignore."""

    uses_graph = False
    remedy = "`brevi ignore check` prints it all"
    keep: Annotated[tuple[Text, ...], Meta(description="Patterns that belong in git")] = ()

    def answer(self, project: Project) -> Iterable[str]:
        from brevi.ignore.api import Gitignore
        from brevi.ignore.messages import check_lines

        found = Gitignore(project.start).check(keep=self.keep)
        return [*check_lines(found), *found.notes]


TOOLS: Final[dict[str, type[Tool]]] = {
    "context": Context,
    "search": Search,
    "show": Show,
    "outline": Outline,
    "refs": Refs,
    "callers": Callers,
    "callees": Callees,
    "impact": Impact,
    "path": CallPath,
    "routes": Routes,
    "affected": Affected,
    "review": Review,
    "recall": Recall,
    "skills_search": SkillsSearch,
    "ignore_generate": IgnoreGenerate,
    "ignore_check": IgnoreCheck,
}
