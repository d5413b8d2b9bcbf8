"""Turns the bytes of a file into its rows in the index. A failure costs only that file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from brevi.graph import vocabulary
from brevi.graph.changes import changed_keys
from brevi.graph.facts import Facts, compress, decompress
from brevi.graph.languages import extract, holds_code, is_manifest
from brevi.graph.project_model import is_read_by_model, manifest_problem
from brevi.graph.snapshot.decoding import normalise
from brevi.graph.snapshot.skipping import Reason, is_minified
from brevi.graph.store.schema import Row, Rows
from brevi.graph.sync.failures import TRANSIENT
from brevi.graph.sync.messages import Extraction, Source


def extract_all(sources: list[Source], compare: bool) -> Extraction:
    extraction = Extraction(defaultdict(list), set())
    for source in sources:
        facts = _extract_file(source, extraction.rows)
        if compare:
            extraction.changed_keys.update(keys_changed_since(source.old_facts, facts))
    return extraction


def keys_changed_since(old: bytes | None, new: Facts | None) -> set[int]:
    if old is None and new is None:
        return set()
    return changed_keys(None if old is None else decompress(old), new)


def _extract_file(source: Source, rows: Rows) -> Facts | None:
    """Add the file's rows, and return its facts if it has any."""
    if source.data is None:
        reason = Reason.UNREADABLE
    elif (text := normalise(source.path, source.data)) is None:
        reason = Reason.BINARY
    elif is_minified(source.path, text):
        reason = Reason.MINIFIED
    else:
        try:
            return _extract_text(source, text, rows)
        except TRANSIENT:
            raise
        except Exception as error:
            reason = Reason.CRASHED
            # The error's message is left out: it could hold an address, which differs each run.
            rows["problems"].append((source.file, 0, type(error).__name__))
    rows["files"].append(source.row(skipped=reason))
    return None


def _extract_text(source: Source, text: bytes, rows: Rows) -> Facts | None:
    file, path = source.file, source.path
    if is_manifest(path) and (problem := manifest_problem(path, text.decode())):
        rows["problems"].append((file, 0, problem))
    if is_read_by_model(path, text):
        rows["manifests"].append((file, text.decode()))
    if not holds_code(path, text):
        rows["files"].append(source.row())
        return None
    facts = extract(path, text)
    rows["facts"].append((file, compress(facts)))
    rows["files"].append(
        source.row(language=facts.language, module=facts.declarations[0].qualified)
    )
    rows["symbols"] += _symbol_rows(file, facts)
    rows["vocabulary"].append((file, *vocabulary.pack(text)))
    rows["provides"] += [(file, key) for key in facts.provides]
    rows["problems"] += [(file, problem.line, problem.message) for problem in facts.problems]
    return facts


def _symbol_rows(file: int, facts: Facts) -> Iterator[Row]:
    declarations = facts.declarations
    for index, symbol in enumerate(declarations):
        if not symbol.id:
            continue
        parent = None
        if index:
            owner = declarations[symbol.owner]
            while not owner.id:
                owner = declarations[owner.owner]
            parent = owner.id
        names = symbol.kind, symbol.name, symbol.qualified
        lines = symbol.line, symbol.start_line, symbol.end_line
        yield symbol.id, file, parent, *names, *lines, symbol.signature, symbol.doc, symbol.column
