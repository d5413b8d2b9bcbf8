"""Finds the code that nothing can reach from an entry point, a test or a public surface.

An agent deletes what this names, so every doubt keeps a symbol. `declarations` decides which
symbols only their name can reach, and `mentions` credits each bound use to the declaration that
holds it. `files` and `packages` find where the outside enters, and `members` what reflection and
duck typing may use. `liveness` walks all that, and adds the account's unsettled occurrences.
"""

from brevi.graph.tasks.unused.report import Unused, left_unused, unused

__all__ = ["Unused", "left_unused", "unused"]
