"""A synthetic catalog with a skill for every subject and chore, so each has close distractors.

Its queries share words with their skills by construction. So it can reveal bugs, but says nothing
about the ranking's quality.
"""

from __future__ import annotations

import json
from itertools import product
from typing import Final

from brevi.bench.skills.suites import LOCATION, Query, Suite
from brevi.catalog.entries import Skill, Tool

_SUBJECTS: Final = {
    "postgres": "tables, indexes and replicas",
    "kubernetes": "pods, nodes and ingress rules",
    "terraform": "modules, providers and remote state",
    "android": "activities, manifests and Gradle builds",
    "spreadsheet": "cells, formulas and pivot charts",
    "genome": "reads, variants and alignments",
    "invoice": "line items, taxes and due dates",
    "podcast": "episodes, chapters and show notes",
    "firmware": "bootloaders, registers and flash images",
    "graphql": "resolvers, mutations and subscriptions",
    "kafka": "topics, partitions and consumer groups",
    "shader": "vertices, textures and lighting passes",
    "payroll": "salaries, deductions and payslips",
    "telescope": "exposures, filters and star fields",
    "newsletter": "subscribers, campaigns and bounces",
    "warehouse": "pallets, shelves and pick lists",
    "compiler": "tokens, syntax trees and <T> generics",
    "weather": "forecasts, rainfall & wind maps",
    "contract": "clauses, parties and signatures",
    "robot": "joints, grippers and trajectories",
}
_CHORES: Final = {
    "backup": ("Take and restore snapshots of", "restoring last night's snapshot"),
    "migration": ("Move to a newer format, with a way back, all", "migrating to the new format"),
    "profiling": ("Find the bottlenecks and slow spots in", "hunting a slow bottleneck"),
    "security": ("Audit permissions and vulnerabilities in", "auditing for a vulnerability"),
    "testing": ("Write fixtures and assertions that cover", "covering it with a fixture"),
    "monitoring": ("Set up alerts and dashboards for", "getting an alert on a dashboard"),
    "documentation": ("Write tutorials and reference pages about", "drafting a tutorial"),
    "cleanup": ("Remove stale and duplicate", "removing the duplicates"),
    "import": ("Load and parse, from CSV or XML,", "parsing a CSV"),
    "translation": ("Localize into other languages the wording of", "localizing it for Spain"),
    "budgeting": ("Estimate the monthly spending on", "estimating what we spend"),
    "scheduling": ("Plan recurring calendar jobs for", "planning a recurring job"),
    "validation": ("Check constraints and reject malformed", "rejecting malformed ones"),
    "comparison": ("Show the differences between two revisions of", "comparing two revisions"),
    "archiving": ("Compress for long retention the old", "compressing what is old"),
}
_STRIDE: Final = 7
"""It shares no factor with either table's length, so the queries cover every row of both."""


def generated() -> Suite:
    pairs = list(product(_SUBJECTS, _CHORES))
    skills = tuple(
        Skill(name := f"{subject}-{chore}", _description(subject, chore), LOCATION.format(name))
        for subject, chore in pairs
    )
    tools = tuple(
        Tool(f"{subject}__{chore}", _description(subject, chore), _schema(subject), subject)
        for subject, chore in pairs
    )
    asked = list(enumerate(pairs[::_STRIDE]))
    return Suite(
        skills,
        tuple(_query(number, *pair, joint="-") for number, pair in asked),
        tools,
        tuple(_query(number, *pair, joint="__") for number, pair in asked),
    )


def _description(subject: str, chore: str) -> str:
    return (
        f"{_CHORES[chore][0]} {subject} {_SUBJECTS[subject]}. Use when the user asks for help "
        f"with {chore} in a {subject} project, or wants an earlier attempt at it reviewed."
    )


def _schema(subject: str) -> str:
    target = {"type": "string", "description": f"One of the {_SUBJECTS[subject]}"}
    return json.dumps({"type": "object", "properties": {"target": target}}, separators=(",", ":"))


def _query(number: int, subject: str, chore: str, joint: str) -> Query:
    name, wish = f"{subject}{joint}{chore}", _CHORES[chore][1]
    wordings = {
        "reworded": f"Our {subject} work is stuck, and I need help {wish}.",
        "parts": f"It is about {_SUBJECTS[subject]}. Could you start {wish}?",
        "typo": f"Something for {subject[:2]}{subject[3]}{subject[2]}{subject[4:]}: {wish}.",
        "named": f"Please use {name} here.",
    }
    kind = list(wordings)[number % len(wordings)]
    distractors = tuple(f"{other}{joint}{chore}" for other in _SUBJECTS if other != subject)
    return Query(f"{kind}/{name}", wordings[kind], (name,), distractors)
