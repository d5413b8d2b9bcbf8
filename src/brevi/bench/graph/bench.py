"""One run of the benchmark: its repositories, its arms, and what could not be measured.

Experiments get their tools, indexes and keys from `Bench`, which records every gap and cache hit.
"""

from __future__ import annotations

import hashlib
import shlex
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from brevi import git
from brevi.bench import scratch
from brevi.bench.graph import artifacts, corpus, key_store, keys, oracles
from brevi.bench.graph.arms import ARMS, Release, Tool, ToolGraph
from brevi.bench.graph.corpus import Pin
from brevi.bench.graph.results import Gap, Results, Row
from brevi.bench.processes import RunError
from brevi.bench.provenance import provenance, tree_state
from brevi.errors import BreviError
from brevi.graph.languages import LANGUAGES, language_of
from brevi.graph.snapshot.listing import list_project


class Repository(NamedTuple):
    name: str
    root: Path
    language: str
    kind: str = ""
    commit: str | None = None
    """None if it is not pinned."""

    @classmethod
    def pinned(cls, pin: Pin, folder: Path) -> Repository:
        root = corpus.verified(pin, folder).resolve()
        return cls(pin.name, root, pin.language, pin.kind, pin.commit)._in_scope()

    @classmethod
    def at(cls, folder: Path, language: str | None = None) -> Repository:
        """Use an unpinned folder. Its language defaults to that of most of its files."""
        if not folder.is_dir():
            raise BreviError(f"{folder}: no such folder")
        language = "typescript" if language == "javascript" else language
        if language and language not in LANGUAGES:
            raise BreviError(f"no language is named {language}; they are {', '.join(LANGUAGES)}")
        root = folder.resolve()
        counts = Counter(filter(None, map(language_of, sorted(list_project(root).files))))
        commonest = max(counts, key=counts.__getitem__, default="")
        return cls(root.name, root, language or commonest)._in_scope()

    def holds(self, path: str) -> bool:
        """Whether a file is in the language that is judged. A header serves both C and C++."""
        return language_of(path) == self.language or (self.language == "cpp" and path[-2:] == ".h")

    def _in_scope(self) -> Repository:
        if not any(map(self.holds, list_project(self.root).files)):
            raise BreviError(f"{self.root}: has no {self.language or 'source'} file to measure")
        return self


class Bench:
    def __init__(
        self,
        repositories: Sequence[Repository],
        arms: Sequence[str] = (),
        *,
        keys_folder: Path | None = None,
        use_cache: bool = False,
        arguments: Sequence[str] = (),
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        known = {name.lower(): name for name in ARMS}
        if unknown := [name for name in arms if name.lower() not in known]:
            raise BreviError(f"no arm is named {unknown[0]}; they are {', '.join(ARMS)}")
        if len({repository.name for repository in repositories}) < len(repositories):
            raise BreviError("two of the repositories have one name")
        self.repositories = repositories
        self.progress = progress
        self._keys_folder, self._use_cache, self._arguments = keys_folder, use_cache, arguments
        self._tree = tree_state()
        self._checkouts = self._checkout_states()
        self._absent: list[Gap] = []
        self._gaps: list[Gap] = []
        self._tool_graphs: dict[tuple[str, str], ToolGraph | RunError] = {}
        self._key_digests: dict[str, str] = {}
        self._compilers: dict[str, str] = {}
        self._from_cache: dict[str, str] = {}
        self.releases: dict[str, Release] = {}
        """The release of each arm that could be installed."""
        for name in [name for name in ARMS if not arms or name.lower() in map(str.lower, arms)]:
            try:
                self.releases[name] = ARMS[name].install()
            except RunError as error:
                self._absent.append(Gap(name, "", f"not installed: {error}"))

    @property
    def uses_cache(self) -> bool:
        return self._use_cache

    @contextmanager
    def tool(self, arm: str, repository: Repository) -> Iterator[Tool]:
        """Set up an arm with its own copy of the repository and its own home, but no index yet."""
        with tempfile.TemporaryDirectory(prefix="brevi-bench-") as name:
            space = Path(name).resolve()
            (space / "home").mkdir()
            root = scratch.copy(repository.root, space / repository.name)
            yield ARMS[arm](self.releases[arm], root, space / "home")

    def tool_graph(self, arm: str, repository: Repository) -> ToolGraph | None:
        """Return an arm's graph of a repository, built once per run. On failure, note a gap."""
        found = self._attempt(arm, repository)
        if isinstance(found, RunError):
            self.note_gap(arm, repository, str(found))
            return None
        return found

    def prepare(self, jobs: int) -> None:
        """Build every index in parallel. These builds are never timed."""
        work = [(arm, repository) for repository in self.repositories for arm in self.releases]
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(lambda pair: self._attempt(*pair), work))

    def key(self, repository: Repository) -> list[keys.Site] | None:
        """Return the stored key, or else ask the oracle. On failure, note a gap."""
        folder, name, root = self._keys_folder, repository.name, repository.root
        stored = key_store.find(folder, name, root) if folder else None
        if (key := stored or self._ask_compiler(repository)) is None:
            return None
        if not any(site.status == "internal" and repository.holds(site.file) for site in key.sites):
            whose = "its stored key" if stored else "its key"
            raise BreviError(
                f"{root}: {whose} has no call into the repository from a {repository.language} file"
            )
        if folder and not stored:
            key_store.store(folder, name, root, key)
        self._key_digests[name] = key.digest
        self._compilers[name] = key.compiler
        return key.sites

    def note_key(self, repository: Repository, key: bytes) -> None:
        """Record the digest of a key that no oracle made."""
        self._key_digests[repository.name] = hashlib.sha256(key).hexdigest()[:16]

    def note_gap(self, arm: str, repository: Repository, reason: str) -> None:
        self._gaps.append(Gap(arm, repository.name, reason))

    def results(self, experiment: str, rows: list[Row]) -> Results[Row]:
        """Return an experiment's results with its gaps, and reset the gaps for the next one."""
        gaps, self._gaps = [*self._absent, *dict.fromkeys(self._gaps)], []
        digests, self._key_digests = self._key_digests, {}
        why_not = list(self._reasons_not_to_publish())
        return Results(
            experiment=experiment,
            command=shlex.join(["brevi", "bench", "graph", experiment, *self._arguments]),
            publishable=not why_not,
            why_not=why_not,
            clean_tree=self._tree.is_clean,
            provenance=provenance()._asdict(),
            versions={name: release.version for name, release in self.releases.items()},
            pins={repository.name: repository.commit for repository in self.repositories},
            keys=digests,
            compilers={name: made for name in digests if (made := self._compilers.get(name))},
            from_cache=dict(self._from_cache),
            gaps=gaps,
            rows=rows,
        )

    def _reasons_not_to_publish(self) -> Iterator[str]:
        if self._tree.commit is None:
            yield "Brevi does not run from a checkout, so its commit is not known"
        elif not self._tree.is_clean:
            yield "Brevi's checkout has changes that are not committed"
        if tree_state() != self._tree:
            yield "Brevi's checkout changed during the run"
        for name, state in self._checkout_states().items():
            if state != self._checkouts[name]:
                yield f"the checkout of {name} changed during the run"
        if unpinned := [each.name for each in self.repositories if each.commit is None]:
            yield f"not pinned: {', '.join(unpinned)}"
        if self._from_cache:
            yield f"restored from the cache: {', '.join(self._from_cache)}"

    def _checkout_states(self) -> dict[str, bytes | None]:
        """The commit and the changes of each pinned repository."""
        status = ("status", "--porcelain=2", "--branch", "--untracked-files=normal")
        return {
            each.name: git.read(each.root, *status) for each in self.repositories if each.commit
        }

    def _ask_compiler(self, repository: Repository) -> key_store.Key | None:
        if (language := repository.language) not in oracles.languages():
            self.note_gap("oracle", repository, f"there is none for {language}")
            return None
        try:
            compiler = oracles.compiler(language)
            self.progress(f"{repository.name}: asking {compiler}")
            return key_store.Key(oracles.ask(language, repository.root), compiler)
        except RunError as error:
            self.note_gap("oracle", repository, str(error))
            return None

    def _attempt(self, arm: str, repository: Repository) -> ToolGraph | RunError:
        if (arm, repository.name) not in self._tool_graphs:
            try:
                self._tool_graphs[arm, repository.name] = self._build_graph(arm, repository)
            except RunError as error:
                self._tool_graphs[arm, repository.name] = error
        return self._tool_graphs[arm, repository.name]

    def _build_graph(self, arm: str, repository: Repository) -> ToolGraph:
        version, commit = self.releases[arm].version, repository.commit
        address = commit and artifacts.Address(arm, version, repository.name, commit)
        with self.tool(arm, repository) as tool:
            index = tool.root / tool.index_folder
            if address and self._use_cache and (built := artifacts.restore(address, index)):
                self._from_cache[f"{arm} on {repository.name}"] = built
            else:
                self.progress(f"{repository.name}: building with {arm}")
                tool.build()
                if address and self._use_cache:
                    artifacts.store(address, index)
            return tool.read()
