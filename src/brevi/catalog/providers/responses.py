"""Parses OpenAI's Responses requests."""

from __future__ import annotations

from collections.abc import Collection
from itertools import product

from brevi.catalog.lossless_json import Object
from brevi.catalog.providers.request import (
    Call,
    Message,
    Request,
    Text,
    drop_tools,
    member,
    names_in,
    objects,
    paired,
    read_messages,
    string,
    texts,
    tool,
)


def read(body: Object) -> Request | None:
    if "input" not in body and "instructions" not in body:
        return None
    items = objects(body.get("input"))
    is_one_turn = isinstance(body.get("input"), str)
    messages = [Message("user", texts(body, "input"))] if is_one_turn else read_messages(items)
    steps = list(map(_step, items))
    added = [item for item in items if item.get("type") == "additional_tools"]
    tools = [
        item for group in (body, *added) for item in objects(group.get("tools")) if _name(item)
    ]
    choice = body.get("tool_choice")
    return Request(
        [Message("system", texts(body, "instructions")), *messages],
        [step for _, step in steps if isinstance(step, Call)],
        lambda: [tool(item, item.get("parameters")) for item in tools],
        lambda names: _drop(body, added, names),
        required=set(names_in(choice)),
        session=body.get("prompt_cache_key"),
        is_continued=bool(body.get("previous_response_id") or body.get("conversation"))
        or any(item.get("type") == "item_reference" for item in items),
        results=paired(steps),
    )


def calls_in_reply(reply: object) -> dict[str, Call]:
    """Return the calls by their ids, from a whole response or from an event of a streamed one."""
    if not isinstance(reply, dict):
        return {}
    steps = map(_step, [member(reply, "item"), *objects(reply.get("output"))])
    return {identifier: step for identifier, step in steps if isinstance(step, Call)}


def _drop(body: Object, added: list[Object], names: Collection[str]) -> bool:
    """Remove tools from `tools` and from the `additional_tools` items, which may not be emptied."""
    kept = [
        [item for item in objects(group.get("tools")) if _name(item) not in names]
        for group in added
    ]
    if not all(kept):
        return False
    must_call = body.get("tool_choice") not in (None, "auto", "none")
    if objects(body.get("tools")) and not drop_tools(
        body, lambda item: _name(item) in names, must_call=must_call
    ):
        return False
    for group, tools in zip(added, kept, strict=True):
        group["tools"] = tools
    return True


def _step(item: Object) -> tuple[str, Call | list[Text]]:
    kind, identifier = string(item, "type"), string(item, "call_id") or string(item, "id")
    if kind == "shell_call_output":
        streams = product(objects(item.get("output")), ("stdout", "stderr"))
        return identifier, [Text(*stream) for stream in streams if string(*stream)]
    if not kind.endswith("_call"):
        return identifier, texts(item, "output")
    arguments = item.get("arguments", item.get("input", item.get("action")))
    # The provider's own tools have a type in place of a name.
    return identifier, Call(string(item, "name") or kind, arguments)


def _name(item: Object) -> str:
    is_plain = item.get("type") in ("function", "custom") and not item.get("defer_loading")
    return string(item, "name") if is_plain else ""
