"""The public classes for skills and tools. They load files and settings for the pure core.

An option that is None comes from the settings of `project`. `warn` is called with a message
whenever something is skipped or downloaded; by default it logs to the logger `brevi`.
"""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Final

from brevi.catalog.entries import RankingHints, Similarity, Skill, SkillOptions, Tool, matches
from brevi.catalog.history import MOST_CONVERSATIONS, History
from brevi.catalog.loaders import Warn, installed_skills, read_skills, read_tools
from brevi.catalog.profile_writer import Profiled, write_profiles
from brevi.catalog.profiles import load_profiles
from brevi.catalog.ranking import search
from brevi.catalog.renderer import Rendering, render
from brevi.catalog.settings import SkillSettings, load_skill_settings, load_tool_options
from brevi.catalog.tools import select
from brevi.endpoint import Endpoint
from brevi.errors import BreviError
from brevi.folders import find_root, user_state
from brevi.settings import checked, count, load_model

if TYPE_CHECKING:
    from brevi.catalog.rewriter import Conversation, Rewritten

StrPath = str | os.PathLike[str]

_LOG: Final = logging.getLogger("brevi").warning


class SkillCatalog:
    """Skills from a folder, a JSON Lines file or a list. With no source, the installed skills."""

    def __init__(
        self,
        source: StrPath | Iterable[Skill] | None = None,
        *,
        project: StrPath = ".",
        mode: str | None = None,
        budget: int | None = None,
        always: Sequence[str] = (),
        never: Sequence[str] = (),
        tail: str | None = None,
        pins: bool | None = None,
        semantic: bool | None = None,
        model_folder: StrPath | None = None,
        warn: Warn = _LOG,
    ) -> None:
        self._root = find_root(Path(project))
        self._warn = warn
        self._settings = _skill_settings(
            self._root,
            warn,
            semantic,
            model_folder,
            mode=mode,
            budget=budget,
            always=always,
            never=never,
            tail=tail,
            pins=pins,
        )
        if source is None:
            self.skills = installed_skills(Path(project), self._root, warn)
        elif isinstance(source, str | os.PathLike):
            self.skills = read_skills(Path(source), warn)
        else:
            self.skills = tuple(source)

    def render(self, *turns: str) -> Rendering:
        """Return what the model is given after these turns of the user. No use is recorded."""
        hints = self._hints._replace(pinned=self._pins)
        return render(self.skills, turns, self._settings.options, hints)

    def search(self, query: str, limit: int | None = None) -> tuple[Skill, ...]:
        """Return the skills that match the query, best first."""
        if limit is not None:
            checked("limit", count, limit)
        return tuple(search(_offered(self.skills, self._settings.options), query, self._hints))[
            :limit
        ]

    def profile(
        self, endpoint: str | None = None, model: str | None = None, *, dry_run: bool = False
    ) -> Profiled:
        """Have a model write aliases and sample queries for the skills that are new or changed."""
        known = load_profiles(_profiles_file())
        skills = [s._replace(location="") for s in _offered(self.skills, self._settings.options)]
        due = [skill for skill in skills if skill not in known]
        written = []
        if not dry_run:
            server = Endpoint(*load_model(self._root, endpoint, model))
            if not server.url:
                raise BreviError("profiles need a model: give --endpoint, or set BREVI_ENDPOINT")
            vars(self).pop("_hints", None)
            written = write_profiles(due, server, _profiles_file(), self._warn)
        return Profiled(
            written=tuple(skill.name for skill in written),
            unchanged=tuple(skill.name for skill in skills if skill in known),
            pending=tuple(skill.name for skill in due if skill not in written),
        )

    @cached_property
    def _hints(self) -> RankingHints:
        return _hints(self._settings, self._warn)

    @cached_property
    def _pins(self) -> tuple[str, ...]:
        if not self._settings.pins:
            return ()
        try:
            return _history(self._warn).most_used(_names(self.skills, self._settings.options))
        except BreviError as error:
            self._warn(f"no skills are pinned: {error}")
            return ()


class ToolCatalog:
    """Tools from a file or a list. It ignores the `mode` setting, which is for the proxy."""

    def __init__(
        self,
        source: StrPath | Iterable[Tool],
        *,
        project: StrPath = ".",
        mode: str = "relevance",
        budget: int | None = None,
        drop: Sequence[str] = (),
        protect: Sequence[str] = (),
        semantic: bool | None = None,
        model_folder: StrPath | None = None,
        warn: Warn = _LOG,
    ) -> None:
        root = find_root(Path(project))
        self._options = load_tool_options(
            root, warn, mode=mode, budget=budget, drop=drop, protect=protect
        )
        settings = _skill_settings(root, warn, semantic, model_folder)
        if isinstance(source, str | os.PathLike):
            self.tools = read_tools(Path(source), warn)
        else:
            self.tools = tuple(source)
        self._hints = RankingHints(similarity=_similarity(settings, warn))

    def select(self, *turns: str, called: Collection[str] = ()) -> tuple[Tool, ...]:
        """Return the tools to send after these turns of the user, in their given order."""
        return tuple(select(self.tools, turns, self._options, self._hints, called))


class Rewriter:
    """Rewrites the bodies of requests to a model, and records which skills are used.

    `tools` is the mode for tools. Threads may share one instance. If the history cannot be read or
    written, requests are still rewritten.
    """

    def __init__(
        self,
        project: StrPath = ".",
        *,
        mode: str | None = None,
        budget: int | None = None,
        always: Sequence[str] = (),
        never: Sequence[str] = (),
        tail: str | None = None,
        pins: bool | None = None,
        tools: str | None = None,
        tools_budget: int | None = None,
        drop: Sequence[str] = (),
        protect: Sequence[str] = (),
        semantic: bool | None = None,
        model_folder: StrPath | None = None,
        warn: Warn = _LOG,
    ) -> None:
        root = find_root(Path(project))
        settings = _skill_settings(
            root,
            warn,
            semantic,
            model_folder,
            mode=mode,
            budget=budget,
            always=always,
            never=never,
            tail=tail,
            pins=pins,
        )
        self._start, self._root = Path(project).resolve(), root
        self._skills = settings.options
        self._tools = load_tool_options(
            root, warn, mode=tools, budget=tools_budget, drop=drop, protect=protect
        )
        self._hints = _hints(settings, warn)
        self._has_pins = settings.pins and settings.options.mode != "off"
        self._history = _history(warn)
        self._warn = warn
        self._lock = threading.Lock()
        # Pins are cached here, so a conversation keeps them if the history fails midway.
        self._pins: dict[str, tuple[str, ...]] = {}
        self._warnings: set[str] = set()

    def __call__(self, body: bytes) -> bytes:
        return self.rewrite(body).body

    def rewrite(self, body: bytes, *, edited: bytes | None = None) -> Rewritten:
        """Rewrite a request, and also report why it was left alone and which skills it used.

        `edited` is the request with its results shortened, if the caller has done that.
        """
        from brevi.catalog.rewriter import LARGEST_REQUEST, Rewritten, rewrite
        from brevi.catalog.signed_thinking import EditRecords

        rewritten = rewrite(edited or body, self._skills, self._tools, self._hints_for)
        if self._has_pins:
            try:
                self._history.record(rewritten.key, rewritten.used)
            except BreviError as error:
                self._warn_once(f"going on without the history of skills: {error}")
        if len(body) > LARGEST_REQUEST:
            return rewritten
        try:
            return rewritten._replace(body=EditRecords().reconcile(body, rewritten.body))
        except BreviError as error:
            self._warn_once(f"requests to Claude are left alone, as no edit can be saved: {error}")
            return Rewritten(body, "its edits could not be saved")

    def _hints_for(self, conversation: Conversation) -> RankingHints:
        hints = self._hints
        if not all(skill.description for skill in conversation.skills):
            hints = hints._replace(descriptions=self._installed)
        if not (self._has_pins and conversation.skills):
            return hints
        key, names = conversation.key, _names(conversation.skills, self._skills)
        try:
            pins = self._history.pins(key, names, is_new=conversation.is_new)
        except BreviError as error:
            self._warn_once(f"going on without the history of skills: {error}")
            pins = ()
        with self._lock:
            pins = self._pins[key] = self._pins.pop(key, pins)
            if len(self._pins) > MOST_CONVERSATIONS:
                del self._pins[next(iter(self._pins))]
        return hints._replace(pinned=pins)

    @cached_property
    def _installed(self) -> dict[str, str]:
        """Descriptions by name, for agents that send only names.

        Codex always does, and Claude Code does once its catalog is too long.
        """
        skills = installed_skills(self._start, self._root, self._warn)
        return {skill.name: skill.description for skill in skills}

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self._warn(message)


def _skill_settings(
    root: Path, warn: Warn, semantic: bool | None, model_folder: StrPath | None, **flags: object
) -> SkillSettings:
    """Load the settings. Giving `model_folder` turns on semantic ranking."""
    if semantic is None and model_folder:
        semantic = True
    return load_skill_settings(root, warn, semantic=semantic, model_folder=model_folder, **flags)


def _hints(settings: SkillSettings, warn: Warn) -> RankingHints:
    try:
        profiles = load_profiles(_profiles_file())
    except BreviError as error:
        warn(f"going on without the profiles of skills: {error}")
        profiles = {}
    return RankingHints(profiles=profiles, similarity=_similarity(settings, warn))


def _similarity(settings: SkillSettings, warn: Warn) -> Similarity | None:
    if not settings.semantic:
        return None
    from brevi.catalog.semantic import load

    return load(settings.model_folder, warn)


def _offered(skills: Iterable[Skill], options: SkillOptions) -> list[Skill]:
    return [skill for skill in skills if not matches(skill.name, options.never)]


def _names(skills: Iterable[Skill], options: SkillOptions) -> set[str]:
    return {skill.name for skill in _offered(skills, options)}


def _history(warn: Warn) -> History:
    return History(user_state() / "skills" / "history.db", warn)


def _profiles_file() -> Path:
    return user_state() / "skills" / "profiles.jsonl"
