"""Finds the settings of Gemini CLI with which a shortened result would not reach the model.

The hook hands over its result through `read_file`. If Gemini refused that call, the model would get
the refusal in place of the output. So where it might, the hook changes nothing.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Final

from brevi.agent_folders import project_folder, user_folder
from brevi.agents.config import read_config
from brevi.agents.other_hooks import has_other_hook

_SYSTEM: Final = {
    "darwin": "/Library/Application Support/GeminiCli",
    "win32": r"C:\ProgramData\gemini-cli",
}
_READER: Final = "read_file"
_SHELL: Final = "run_shell_command"


def obstacle(root: Path) -> str:
    """Name a file whose settings are in the way, and say why. Return "" if there is none."""
    try:
        return next(_obstacles(root), "")
    except (OSError, TypeError, AttributeError, re.error) as error:
        return f"its settings cannot be read: {error}"


def _obstacles(root: Path) -> Iterator[str]:
    if user_folder("gemini").resolve().is_relative_to(root):
        for path in filter(os.path.exists, (root / ".gitignore", root / ".geminiignore")):
            yield f"{path} may hide Gemini's own folder from {_READER}"
    system = Path(_SYSTEM.get(sys.platform, "/etc/gemini-cli"))
    folders = [user_folder("gemini"), project_folder("gemini", root), system]
    folders += sorted(user_folder("gemini").glob("extensions/*"))
    settings = [
        folder / name for folder in folders for name in ("settings.json", "hooks/hooks.json")
    ]
    settings += map(Path, filter(None, [os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH")]))
    for path in settings:
        config = read_config(path, ("tool", "policypaths"))
        if _withholds_reader(config.get("tools", {})):
            yield f"{path} leaves out the tool {_READER}"
        if has_other_hook(config, "AfterTool", _SHELL):
            yield f"{path} has another AfterTool hook, whose additions would be lost"
        if has_other_hook(config, "BeforeTool", _READER):
            yield f"{path} has a BeforeTool hook, which may refuse {_READER}"
        if config.get("policyPaths") or config.get("adminPolicyPaths"):
            yield f"{path} names more policies, which may restrict {_READER}"
    for folder in folders:
        for path in sorted(folder.glob("policies/*.toml")):
            if any(map(_restricts_reader, read_config(path, ["rule"]).get("rule", ()))):
                yield f"{path} restricts {_READER}"
        for path in sorted(folder.glob("agents/*.md")):
            front_matter = path.read_text("utf-8-sig", "replace").partition("\n---")[0]
            if _SHELL in front_matter and _READER not in front_matter:
                yield f"{path} is a subagent that has a shell, but no {_READER}"


def _withholds_reader(tools: Mapping[str, Any]) -> bool:
    def has_reader(key: str) -> bool:
        return not {_READER, "ReadFileTool"}.isdisjoint(tools.get(key) or ())

    is_listed = has_reader("core") or tools.get("core") is None
    return not is_listed or has_reader("exclude") or has_reader("confirmationRequired")


def _restricts_reader(rule: Mapping[str, Any]) -> bool:
    is_for_others = rule.keys() & {"mcpName", "commandPrefix", "commandRegex"}
    if is_for_others or rule.get("decision") == "allow":
        return False
    names = rule.get("toolName", "*")
    names = [names] if isinstance(names, str) else names
    arguments = f'{{"file_path":"{user_folder("gemini").as_posix()}/tmp/a/brevi/a.txt"}}'
    is_for_reader = any(fnmatchcase(_READER, name) for name in names)
    return is_for_reader and bool(re.search(rule.get("argsPattern", ""), arguments))
