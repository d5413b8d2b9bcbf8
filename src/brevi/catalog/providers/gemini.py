"""Parses Gemini's generateContent requests.

Each field may be in camelCase or snake_case, and a single object may stand for a list.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, Final

from brevi.catalog.lossless_json import Object
from brevi.catalog.providers.request import (
    Call,
    Message,
    Request,
    Text,
    member,
    objects,
    paired,
    string,
    tool,
)

# The keys that may wrap a request: in Gemini CLI when signed in with Google, and in countTokens.
_WRAPPERS: Final = ("request", "generateContentRequest")
_DECLARATIONS: Final = "functionDeclarations"


def read(body: Object) -> Request | None:
    body = next(filter(None, [_member(body, wrapper) for wrapper in _WRAPPERS]), body)
    # Leave alone a request that creates a cache. Later requests use that cache and have no catalog
    # of their own, so their turns could not be given descriptions.
    if "contents" not in body or _get(body, "ttl") or _get(body, "expireTime"):
        return None
    contents = _each(body, "contents")
    parts = [part for content in contents for part in _each(content, "parts")]
    steps = list(_steps(parts))
    tools = [item for group in _each(body, "tools") for item in _each(group, _DECLARATIONS)]
    allowed = _get(_calling(body), "allowedFunctionNames")
    return Request(
        [Message("system", _texts(_member(body, "systemInstruction"))), *map(_message, contents)],
        [step for _, step in steps if isinstance(step, Call)],
        lambda: [
            tool(item, item.get("parameters") or _get(item, "parametersJsonSchema"))
            for item in tools
            if string(item, "name")
        ],
        lambda names: _drop(body, names),
        required=set(map(str, allowed if isinstance(allowed, list) else [allowed])),
        session=_get(body, "sessionId"),
        is_continued=bool(_get(body, "cachedContent")),
        results=paired(steps),
    )


def _steps(parts: list[Object]) -> Iterator[tuple[str, Call | list[Text]]]:
    """Yield calls and responses with their ids. Without ids, they are paired by order."""
    calls: Counter[str] = Counter()
    responses: Counter[str] = Counter()

    def identifier(step: Object, seen: Counter[str]) -> str:
        seen[name := string(step, "name")] += 1
        return string(step, "id") or f"{name} {seen[name]}"

    for part in parts:
        if call := _member(part, "functionCall"):
            yield identifier(call, calls), Call(string(call, "name"), call.get("args"))
        elif response := _member(part, "functionResponse"):
            result = member(response, "response")
            texts = [Text(result, key) for key in ("output", "error") if string(result, key)]
            yield identifier(response, responses), texts


def _message(content: Object) -> Message:
    """Text beside a function response is part of the tool's output, not the user's words."""
    is_result = any(_get(part, "functionResponse") for part in _each(content, "parts"))
    if is_result or content.get("role") not in (None, "", "user"):
        return Message("model", [])
    return Message("user", _texts(content))


def _texts(content: Object) -> list[Text]:
    return [Text(part, "text") for part in _each(content, "parts") if string(part, "text")]


def _drop(body: Object, names: Collection[str]) -> bool:
    groups = []
    for group in _each(body, "tools"):
        listed = _each(group, _DECLARATIONS)
        kept = [item for item in listed if string(item, "name") not in names]
        if len(kept) == len(listed):
            groups.append(group)
        elif kept:
            groups.append(group | {_key(group, _DECLARATIONS): kept})
        elif rest := {k: v for k, v in group.items() if k != _key(group, _DECLARATIONS)}:
            groups.append(rest)
    if not any(_each(group, _DECLARATIONS) for group in groups):
        if string(_calling(body), "mode").upper() == "ANY":
            return False
        config = _member(body, "toolConfig")
        config.pop(_key(config, "functionCallingConfig"), None)
    body["tools"] = groups
    if not groups:
        del body["tools"]
    return True


def _calling(body: Object) -> Object:
    return _member(_member(body, "toolConfig"), "functionCallingConfig")


def _each(holder: Object, name: str) -> list[Object]:
    value = _get(holder, name)
    return [value] if isinstance(value, dict) else objects(value)


def _member(holder: Object, name: str) -> Object:
    return member(holder, _key(holder, name))


def _get(holder: Object, name: str) -> Any:
    return holder.get(_key(holder, name))


def _key(holder: Object, name: str) -> str:
    return name if name in holder else _snake_case(name)


@cache
def _snake_case(name: str) -> str:
    return re.sub("(?=[A-Z])", "_", name).lower()
