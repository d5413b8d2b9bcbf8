"""Exact context for coding agents, in few tokens.

    import brevi

    for call in brevi.Graph("path/to/project").callers("Cart.add").calls:
        print(call.file, call.line, call.caller)

The names below are the whole public surface. Each is imported when it is first used, because
every command and every worker process imports this package.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brevi.agents.doctor import Checkup, doctor
    from brevi.agents.installation.api import Installation, install, uninstall
    from brevi.agents.savings import Savings, stats
    from brevi.catalog.api import Rewriter, SkillCatalog, ToolCatalog
    from brevi.catalog.entries import Skill, Tool
    from brevi.catalog.profile_writer import Profiled
    from brevi.catalog.renderer import Rendering
    from brevi.errors import BreviError, NotFoundError
    from brevi.graph.answers import (
        Affected,
        AmbiguousSymbolError,
        Call,
        Calls,
        Definition,
        Edit,
        EntryPoint,
        ExportedCall,
        FileCount,
        HttpRoute,
        Impact,
        Implementation,
        Implementations,
        LibraryCall,
        Matches,
        Move,
        Outline,
        OutlineEntry,
        Problem,
        Reference,
        Relative,
        Renamed,
        RenameError,
        Route,
        Routes,
        Skipped,
        Status,
        Symbol,
        Unknowns,
        UnknownSymbolError,
        UnresolvedCall,
        Unsettled,
        Uses,
    )
    from brevi.graph.api import Graph
    from brevi.graph.tasks.affected import Selection
    from brevi.graph.tasks.context import Context
    from brevi.graph.tasks.project_map import Map
    from brevi.graph.tasks.review import Review
    from brevi.graph.tasks.unused import Unused
    from brevi.ignore.api import (
        Audited,
        Checked,
        Detected,
        Explained,
        Finding,
        Gap,
        Generated,
        Gitignore,
        Hiding,
        Line,
        Revision,
        Suspect,
        UnsafeNegation,
        Verdict,
    )
    from brevi.ignore.mining import Mined, MinedRule, mine_rules
    from brevi.output.api import purge, recall, run, trim
    from brevi.output.decision import Trimmed

__all__ = [
    "Affected",
    "AmbiguousSymbolError",
    "Audited",
    "BreviError",
    "Call",
    "Calls",
    "Checked",
    "Checkup",
    "Context",
    "Definition",
    "Detected",
    "Edit",
    "EntryPoint",
    "Explained",
    "ExportedCall",
    "FileCount",
    "Finding",
    "Gap",
    "Generated",
    "Gitignore",
    "Graph",
    "Hiding",
    "HttpRoute",
    "Impact",
    "Implementation",
    "Implementations",
    "Installation",
    "LibraryCall",
    "Line",
    "Map",
    "Matches",
    "Mined",
    "MinedRule",
    "Move",
    "NotFoundError",
    "Outline",
    "OutlineEntry",
    "Problem",
    "Profiled",
    "Reference",
    "Relative",
    "RenameError",
    "Renamed",
    "Rendering",
    "Review",
    "Revision",
    "Rewriter",
    "Route",
    "Routes",
    "Savings",
    "Selection",
    "Skill",
    "SkillCatalog",
    "Skipped",
    "Status",
    "Suspect",
    "Symbol",
    "Tool",
    "ToolCatalog",
    "Trimmed",
    "UnknownSymbolError",
    "Unknowns",
    "UnresolvedCall",
    "UnsafeNegation",
    "Unsettled",
    "Unused",
    "Uses",
    "Verdict",
    "doctor",
    "install",
    "mine_rules",
    "purge",
    "recall",
    "run",
    "stats",
    "trim",
    "uninstall",
]

_HOMES = ("brevi.errors", "brevi.output.api", "brevi.graph.answers", "brevi.graph.api")
# This is a table of names so that using one feature does not import the others.
_NAMED_HOMES = {
    "brevi.agents.doctor": ("doctor", "Checkup"),
    "brevi.agents.installation.api": ("install", "uninstall", "Installation"),
    "brevi.agents.savings": ("stats", "Savings"),
    "brevi.graph.tasks.affected": ("Selection",),
    "brevi.graph.tasks.context": ("Context",),
    "brevi.graph.tasks.project_map": ("Map",),
    "brevi.graph.tasks.review": ("Review",),
    "brevi.graph.tasks.unused": ("Unused",),
    "brevi.catalog.api": (
        *("SkillCatalog", "ToolCatalog", "Rewriter"),
        *("Profiled", "Rendering", "Skill", "Tool"),
    ),
    "brevi.ignore.api": (
        *("Gitignore", "Audited", "Checked", "Detected", "Explained", "Generated", "Revision"),
        *("Finding", "Gap", "Hiding", "Line", "Suspect", "UnsafeNegation", "Verdict"),
    ),
    "brevi.ignore.mining": ("mine_rules", "Mined", "MinedRule"),
}


def __getattr__(name: str) -> object:
    if name in __all__:
        homes = [home for home, names in _NAMED_HOMES.items() if name in names] or _HOMES
        return next(vars(home)[name] for home in map(import_module, homes) if name in vars(home))
    raise AttributeError(f"module 'brevi' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
