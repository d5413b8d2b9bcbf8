"""Renames a symbol, as a patch. It writes no file.

1. `group` finds the symbols that must keep one name, such as a method and its overrides.
2. `refusals` rejects a name that is invalid or collides, and `contracts` a library's method.
3. `edits` turns the account of the old name into replacements.
4. `meanings` resolves the edited text in memory. Each occurrence of either name must still denote
   what it did, or the new name is captured.
5. `patch` writes the difference for `git apply`.
"""

from __future__ import annotations

from brevi.graph.answers import Move, Renamed
from brevi.graph.queries.account import account
from brevi.graph.queries.index import Index, Node, symbols
from brevi.graph.queries.references import References
from brevi.graph.queries.refs import likeliest_unsettled
from brevi.graph.tasks.rename import contracts, edits, meanings, patch, refusals
from brevi.graph.tasks.rename.group import group_of


def rename(index: Index, nodes: list[Node], name: str, limit: int | None) -> Renamed:
    references = References(index)
    group = group_of(index, references, nodes, name)
    refusals.check_names(group)
    refusals.check_collisions(index, references, group)
    found = account(index, group.nodes, references)
    doubts = contracts.check(index, references, group, found)
    planned = edits.plan(index, references, group, found)
    refusals.check_visibility(index, group, planned)
    moves = edits.moves(index, group)
    doubts += refusals.check_imports(index, references, group, planned)
    planned, lost = meanings.confirm(index, references, group, planned)
    root = index.snapshot.root
    return Renamed(
        group.old,
        group.new,
        symbols(group.nodes),
        patch.write(root, edits.apply(root, planned), moves),
        tuple(planned),
        tuple(Move(*each) for each in moves.items()),
        *likeliest_unsettled([*doubts, *lost, *found.unsettled], limit),
        len(found.prose),
        found.hidden_files,
    )
