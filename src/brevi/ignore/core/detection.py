"""Detects the features (languages and tools) that a set of paths shows, and their folders."""

from __future__ import annotations

from collections.abc import Iterable
from heapq import nsmallest
from typing import Final, NamedTuple

from brevi.ignore.core.features import FEATURES, THIRD_PARTY_FOLDERS
from brevi.ignore.core.patterns import Pattern
from brevi.ignore.core.tree import Tree, required_literal

_MAX_EVIDENCE: Final = 5
_MAIN_SHARE: Final = 0.25
"""A language with no manifest but this share of the files is treated as the root's project."""
_TOOLING_FOLDERS: Final = frozenset(
    (".github", "ci", "doc", "docs", "documentation", "test", "tests")
)
"""A fallback manifest under one of these belongs to tooling, and does not mark a project."""


class Finding(NamedTuple):
    feature: str
    folders: tuple[str, ...]
    """The folders of its projects, with "" for the root. Empty if only stray files show it."""
    evidence: tuple[str, ...]
    """The first few paths that show it."""


class Detection(NamedTuple):
    findings: tuple[Finding, ...]
    tree: Tree
    """The project's own files, which no rule may hide."""
    untracked_source: frozenset[str] = frozenset()
    """The files of `tree` that git does not track yet."""

    @property
    def project_dirs(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Each feature with the folders of its projects."""
        return tuple(finding[:2] for finding in self.findings)

    def with_source(self, paths: frozenset[str]) -> Detection:
        """Return a copy that also counts these untracked files as the project's own."""
        return Detection(self.findings, Tree(self.tree.files | paths), paths) if paths else self


class _Marker(NamedTuple):
    literal: str
    feature: str
    is_manifest: bool
    pattern: Pattern


_MARKERS: Final = [
    _Marker(required_literal(pattern), name, is_manifest, pattern)
    for name, feature in FEATURES.items()
    for is_manifest, globs in ((True, feature.manifests), (False, feature.signals))
    for pattern in (Pattern(("**", *glob.split("/")), False, False) for glob in globs)
]


def detect(paths: Iterable[str], on_disk: Iterable[str] = ()) -> Detection:
    """`paths` are tracked. The untracked `on_disk` paths only count as evidence of a feature."""
    tree = Tree(paths)
    untracked = Tree(set(on_disk) - tree.files)
    own, others = tree.literal_index, untracked.literal_index
    third_party = _third_party_folders(tree.folders | untracked.folders)

    manifests: dict[str, dict[str, str]] = {}
    signals: dict[str, list[str]] = {}
    for _, feature, is_manifest, pattern in [m for m in _MARKERS if m[0] in own or m[0] in others]:
        if not is_manifest and feature in manifests:
            continue
        matches = tree.matching(pattern) | untracked.matching(pattern)
        found = [path for path in matches if path.rpartition("/")[0] not in third_party]
        if found and is_manifest:
            depth = len(pattern.parts) - 1
            folders = ("/".join(path.split("/")[:-depth]) for path in found)
            manifests.setdefault(feature, {}).update(zip(found, folders, strict=True))
        elif found:
            signals.setdefault(feature, []).extend(found)

    findings = [
        Finding(feature, tuple(sorted(set(folders.values()))), _first(folders))
        for feature, folders in manifests.items()
    ]
    size = len(tree.files) + len(untracked.files)
    for feature, found in signals.items():
        is_main = len(found) >= _MAIN_SHARE * size
        project_dirs = ("",) if is_main else _fallback_dirs(feature, (tree, untracked), third_party)
        findings.append(Finding(feature, project_dirs, _first(found)))
    return Detection(tuple(sorted(findings)), tree)


def _fallback_dirs(feature: str, trees: Iterable[Tree], third_party: set[str]) -> tuple[str, ...]:
    patterns = [Pattern(("**", glob), False, False) for glob in FEATURES[feature].fallbacks]
    folders = {
        path.rpartition("/")[0]
        for tree in trees
        for pattern in patterns
        for path in tree.matching(pattern)
    }
    return tuple(
        sorted(f for f in folders - third_party if _TOOLING_FOLDERS.isdisjoint(f.split("/")))
    )


def _third_party_folders(folders: Iterable[str]) -> set[str]:
    # Xcode keeps a workspace inside each project.
    return {
        f
        for f in folders
        if not THIRD_PARTY_FOLDERS.isdisjoint(f.split("/")) or f.endswith(".xcodeproj")
    }


def _first(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(nsmallest(_MAX_EVIDENCE, paths, key=lambda path: (path.count("/"), path)))
