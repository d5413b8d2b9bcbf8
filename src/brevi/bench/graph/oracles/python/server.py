"""A client of the Language Server Protocol that asks where names and their types are defined."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Final

from brevi.bench.processes import RunError

Place = tuple[str, int, int]
"""A URI, a line, and a column in bytes."""

_UNESCAPED: Final = re.compile(r"(^\w+:(?:///\w:)?)|[^\w/%.~-]", re.ASCII)
"""Group 1 is the scheme and any drive letter, whose colons stay unescaped."""


class Server:
    def __init__(self, to: IO[bytes], back: IO[bytes]) -> None:
        self._to, self._back = to, back
        self._asked = 0

    def definitions(
        self, file: Path, text: str, places: Sequence[tuple[int, int]]
    ) -> Iterator[list[Place]]:
        """For each line and byte column, yield the places of its definitions."""
        opened = {"uri": file.as_uri(), "languageId": "python", "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": opened})
        for line, column in places:
            yield self.locate("definition", file, line, column)

    def locate(self, what: str, file: Path, line: int, column: int) -> list[Place]:
        position = {"line": line - 1, "character": column}
        question = {"textDocument": {"uri": file.as_uri()}, "position": position}
        found = self.ask(f"textDocument/{what}", question) or ()
        starts = [(_respelt(each["uri"]), each["range"]["start"]) for each in found]
        return [(uri, start["line"] + 1, start["character"]) for uri, start in starts]

    def ask(self, method: str, parameters: object) -> Any:
        self._asked += 1
        self.tell(method, parameters, id=self._asked)
        while True:
            message = self._receive()
            if "method" not in message and message.get("id") == self._asked:
                return message.get("result")

    def tell(self, method: str, parameters: object, **fields: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **fields})
        self._to.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self._to.flush()

    def _receive(self) -> Any:
        headers = dict(
            line.split(b":") for line in iter(lambda: self._back.readline().strip(), b"")
        )
        if not headers:
            raise RunError("the type checker ended before it had answered")
        return json.loads(self._back.read(int(headers[b"Content-Length"])))


def _respelt(uri: str) -> str:
    """Escape a URI as `Path.as_uri` does. The server leaves `+`, `@` and `(` unescaped."""
    return _UNESCAPED.sub(lambda found: found[1] or f"%{found[0].encode().hex('%').upper()}", uri)


@contextmanager
def serving(command: Sequence[str], root: Path, environment: Mapping[str, str]) -> Iterator[Server]:
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        command, env=environment, stdin=pipe, stdout=pipe, stderr=nowhere
    ) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        server = Server(child.stdin, child.stdout)
        # Claim support for pulling diagnostics, so that the server does not push any.
        abilities = {
            "general": {"positionEncodings": ["utf-8"]},
            "textDocument": {"diagnostic": {}},
        }
        folders = [{"uri": root.as_uri(), "name": root.name}]
        try:
            server.ask("initialize", {"capabilities": abilities, "workspaceFolders": folders})
            server.tell("initialized", {})
            yield server
        except OSError as error:
            raise RunError(f"the type checker failed: {error.strerror}") from error
        finally:
            child.kill()
