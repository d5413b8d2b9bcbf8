"""The tables of the index, and the shape of their rows."""

from __future__ import annotations

from typing import Final, TypeAlias

from brevi.graph.edges import EdgeKind

FORMAT: Final = 1

TABLES: Final = (
    """
    CREATE TABLE files (
        id INTEGER PRIMARY KEY,
        path TEXT NOT NULL UNIQUE,
        size INTEGER NOT NULL,
        stamp INTEGER,   -- NULL: the next sync must compare the digest
        digest BLOB,     -- NULL: the file could not be read; empty: it is to be tried again
        language TEXT,   -- NULL: it has no facts
        module TEXT,     -- the prefix of its symbols' full names
        skipped TEXT
    )
    """,
    "CREATE TABLE revision (id INTEGER PRIMARY KEY, nonce BLOB NOT NULL)",
    "CREATE TABLE facts (file INTEGER PRIMARY KEY, compressed BLOB NOT NULL)",
    "CREATE TABLE manifests (file INTEGER PRIMARY KEY, text TEXT NOT NULL)",
    "CREATE TABLE vocabulary (file INTEGER PRIMARY KEY, length INTEGER, terms BLOB, counts BLOB)",
    "CREATE TABLE provides (file INTEGER, key TEXT, PRIMARY KEY (file, key)) WITHOUT ROWID",
    """
    CREATE TABLE problems (
        file INTEGER,
        line INTEGER,    -- 0: the file as a whole
        message TEXT,
        PRIMARY KEY (file, line, message)
    ) WITHOUT ROWID
    """,
    """
    CREATE TABLE symbols (
        id INTEGER PRIMARY KEY,
        file INTEGER NOT NULL,
        parent INTEGER,  -- NULL: the file's module
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        qualified TEXT NOT NULL,
        line INTEGER NOT NULL,
        start_line INTEGER NOT NULL,
        end_line INTEGER NOT NULL,
        signature TEXT NOT NULL,
        doc TEXT NOT NULL,
        name_column INTEGER NOT NULL  -- in bytes from 0
    )
    """,
    """
    CREATE TABLE resolutions (
        file INTEGER PRIMARY KEY,
        resolved INTEGER NOT NULL,
        external INTEGER NOT NULL,
        indirect INTEGER NOT NULL,
        failure TEXT,    -- why resolving it failed, wholly or in part; each sync tries again
        reads BLOB NOT NULL
    )
    """,
    # These two are keyed in the order that the resolver gives, so that writing them appends.
    """
    CREATE TABLE edges (
        file INTEGER, kind INTEGER, line INTEGER, source INTEGER, target INTEGER, evidence TEXT,
        PRIMARY KEY (file, kind, line, source, target, evidence)
    ) WITHOUT ROWID
    """,
    """
    CREATE TABLE unresolved (
        file INTEGER, line INTEGER, source INTEGER, name TEXT,
        PRIMARY KEY (file, line, source, name)
    ) WITHOUT ROWID
    """,
    """
    CREATE TABLE installations (
        language TEXT, owner TEXT, location TEXT, PRIMARY KEY (language, owner)
    ) WITHOUT ROWID
    """,
    # Two workers may see two versions of a file. Both are kept, so the next sync finds a change.
    """
    CREATE TABLE probes (
        location TEXT, digest BLOB, stamp INTEGER, PRIMARY KEY (location, digest)
    ) WITHOUT ROWID
    """,
    # A row for each use would double the index, so a file's uses are stored together.
    "CREATE TABLE uses (file INTEGER PRIMARY KEY, compressed BLOB NOT NULL)",
    "CREATE TABLE used (file INTEGER, target INTEGER, PRIMARY KEY (file, target)) WITHOUT ROWID",
    """
    CREATE TABLE routing (
        file INTEGER, line INTEGER, name_column INTEGER, source INTEGER, verb TEXT, heading TEXT,
        term BLOB,
        PRIMARY KEY (file, line, name_column, term)
    ) WITHOUT ROWID
    """,
    "CREATE TABLE summaries (file INTEGER PRIMARY KEY, compressed BLOB NOT NULL)",
    # Flow makes the next three, and its own rows of `edges`, from the summaries.
    "CREATE TABLE publications (file INTEGER, owner INTEGER, parts INTEGER, encoded BLOB NOT NULL)",
    "CREATE TABLE flow_reads (file INTEGER PRIMARY KEY, reads BLOB NOT NULL)",
    """
    CREATE TABLE flow_uses (
        file INTEGER, line INTEGER, name_column INTEGER, role INTEGER, source INTEGER,
        target INTEGER, evidence TEXT,
        PRIMARY KEY (file, line, name_column, role, source, target, evidence)
    ) WITHOUT ROWID
    """,
    # The routes, with their symbols and edges, are made from all of `routing` at once.
    """
    CREATE TABLE routes (
        id INTEGER PRIMARY KEY,  -- its symbol
        method TEXT NOT NULL,
        pattern TEXT NOT NULL,
        name TEXT NOT NULL,
        framework TEXT NOT NULL,
        handler INTEGER,         -- NULL: the project does not declare it
        written_handler TEXT NOT NULL,
        is_test INTEGER NOT NULL
    )
    """,
    # What a question has worked out from the whole graph. A sync with work to do empties it.
    "CREATE TABLE derived (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    # Working data that outlasts a sync. Its reader knows which parts are out of date.
    "CREATE TABLE cached (name TEXT PRIMARY KEY, encoded BLOB NOT NULL)",
)

ROUTE_EDGES: Final = f"kind IN ({EdgeKind.HANDLES:d}, {EdgeKind.REQUESTS:d})"

SETTLED_BY_FLOW: Final = """EXISTS (
    SELECT * FROM flow_uses JOIN symbols AS callee ON callee.id = target
    WHERE (flow_uses.file, flow_uses.line, callee.name)
        = (unresolved.file, unresolved.line, unresolved.name)
)"""
"""Such a call keeps its row in `unresolved`, because it may also run another symbol of its name."""

# Callees need no index, because a symbol's edges are stored together under its file.
INDEXES: Final = (
    "CREATE INDEX skipped_files ON files (skipped) WHERE skipped NOT NULL",
    "CREATE INDEX failures ON resolutions (failure) WHERE failure NOT NULL",
    "CREATE INDEX provides_by_key ON provides (key)",
    "CREATE INDEX symbols_by_file ON symbols (file)",
    "CREATE INDEX symbols_by_name ON symbols (name)",
    "CREATE INDEX constructors ON symbols (parent) WHERE kind = 'constructor'",
    "CREATE INDEX edges_by_target ON edges (target)",
    f"CREATE INDEX overrides ON edges (source) WHERE kind = {EdgeKind.OVERRIDES:d}",
    f"CREATE INDEX route_edges ON edges (kind) WHERE {ROUTE_EDGES}",
    f"CREATE INDEX entry_points ON edges (target) WHERE kind = {EdgeKind.ENTERS:d}",
    "CREATE INDEX unresolved_by_name ON unresolved (name)",
    "CREATE INDEX used_by_target ON used (target)",
    "CREATE INDEX publications_by_owner ON publications (owner, file, parts)",
    "CREATE INDEX publications_by_file ON publications (file)",
    "CREATE INDEX flow_uses_by_target ON flow_uses (target)",
)

EXTRACTED: Final = ("facts", "manifests", "provides", "problems", "symbols", "vocabulary")
RESOLVED: Final = ("resolutions", "edges", "unresolved", "uses", "used", "routing", "summaries")
FLOWED: Final = ("publications", "flow_reads", "flow_uses")

Row: TypeAlias = tuple[int | str | bytes | None, ...]
"""A table's columns, in order. Plain tuples cross a pipe several times faster than records."""

Rows: TypeAlias = dict[str, list[Row]]
"""The rows to add to each table."""
