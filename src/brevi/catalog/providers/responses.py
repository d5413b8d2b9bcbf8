"""Parses OpenAI's Responses requests."""

from __future__ import annotations

from brevi.catalog.lossless_json import Object
from brevi.catalog.providers.request import (
    Call,
    Message,
    Request,
    Text,
    drop_tools,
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
    tools = [item for item in objects(body.get("tools")) if _name(item)]
    choice = body.get("tool_choice")
    return Request(
        [Message("system", texts(body, "instructions")), *messages],
        [step for _, step in steps if isinstance(step, Call)],
        lambda: [tool(item, item.get("parameters")) for item in tools],
        lambda names: drop_tools(
            body, lambda item: _name(item) in names, must_call=choice not in (None, "auto", "none")
        ),
        required=set(names_in(choice)),
        session=body.get("prompt_cache_key"),
        is_continued=bool(body.get("previous_response_id") or body.get("conversation"))
        or any(item.get("type") == "item_reference" for item in items),
        results=paired(steps),
    )


def _step(item: Object) -> tuple[str, Call | list[Text]]:
    kind, identifier = string(item, "type"), string(item, "call_id")
    if not kind.endswith("_call"):
        return identifier, texts(item, "output")
    arguments = item.get("arguments", item.get("input", item.get("action")))
    # The provider's own tools have a type in place of a name.
    return identifier, Call(string(item, "name") or kind, arguments)


def _name(item: Object) -> str:
    is_plain = item.get("type") in ("function", "custom") and not item.get("defer_loading")
    return string(item, "name") if is_plain else ""
