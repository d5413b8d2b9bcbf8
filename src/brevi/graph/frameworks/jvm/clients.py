"""Requests in Java and Kotlin: MockMvc, REST Assured, Ktor's client, RestTemplate and WebClient.

None of their types is described, so a call is told by the file's imports and by its own shape.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages import constructs
from brevi.graph.languages.constructs import CALLS, call_parts, called_name, text
from brevi.graph.languages.routing import Part, Style

if TYPE_CHECKING:
    from brevi.graph.languages.blocks import BlockLowering

_STYLE: Final = Style("client", "brace")
_METHODS: Final = "get head post put patch delete options"
_CLIENTS: Final = (
    ("org.springframework.test.web.servlet", r"|\w*MockMvcRequestBuilders|\w*[mM]vc"),
    ("io.restassured", r"|RestAssured\w*|given|when|with"),
    ("io.ktor.client.request", r"\w*[cC]lient\w*"),
    ("io.ktor.server.testing", r"\w*[cC]lient\w*"),
    ("org.springframework", r"\w*[rR]estTemplate"),
)
"""What a file imports from, and the first name in the chain of a call such as `x.get(url)`."""


def _request(file: BlockLowering, marker: Marker, method: Part, url: Part) -> None:
    call, when = constructs.call_named(marker.node), controllers.is_library(file, marker)
    file.routing.request(_STYLE, call, method=method, url=url, when=when)


def _verb(file: BlockLowering, marker: Marker) -> None:
    clients = [names for package, names in _CLIENTS if file.imports_from(package)]
    if not clients or not marker.arguments:
        return
    url, first = marker.arguments[0].node, call_parts(constructs.call_named(marker.node)).receiver
    while first is not None and first.type in CALLS:
        callee, receiver, _ = call_parts(first)
        first = receiver or callee
    name = text(constructs.last_word(first)) if first else ""
    if any(re.fullmatch(each, name) for each in clients):
        _request(file, marker, marker.last_name.replace("multipart", "post"), url)


def _uri(file: BlockLowering, marker: Marker) -> None:
    """`client.get().uri(url)`, of WebClient, WebTestClient and RestClient."""
    before = call_parts(constructs.call_named(marker.node)).receiver
    if (
        marker.arguments
        and before
        and before.type in CALLS
        and file.imports_from("org.springframework")
    ):
        name, given = called_name(before), [node for _, node in call_parts(before).arguments]
        if name == "method" or (name in _METHODS.split() and not given):
            _request(file, marker, given or name, marker.arguments[0].node)


def _template(file: BlockLowering, marker: Marker) -> None:
    """`getForObject(url, ...)` and `exchange(url, HttpMethod.GET, ...)`."""
    if len(marker.arguments) > 1 and file.imports_from("org.springframework"):
        url, second = (each.node for each in marker.arguments[:2])
        verb, has_verb, _ = marker.last_name.partition("For")
        if has_verb or len(marker.arguments) > 2:
            _request(file, marker, verb if has_verb else second, url)


class JvmClients(Framework):
    calls: ClassVar = {
        f"{_METHODS} multipart": _verb,
        "uri": _uri,
        "getForEntity getForObject postForEntity postForLocation postForObject patchForObject"
        " exchange": _template,
    }


FRAMEWORK: Final = JvmClients
