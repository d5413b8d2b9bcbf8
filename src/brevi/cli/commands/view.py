from __future__ import annotations

from pathlib import Path
from typing import Final

import click

from brevi.atomic import replace_file, write_output
from brevi.cli.answers import json_option, tell
from brevi.cli.graph_options import open_graph
from brevi.cli.printing import print_bytes, warn
from brevi.errors import BreviError
from brevi.graph.store.home import index_folder

_HOLDS_SOURCE: Final = "the page holds the project's source code, so take care where you share it"


@click.command(short_help="Write a page for exploring the code in a browser.")
@click.argument("symbol", required=False)
@click.option("-o", "--output", metavar="FILE", help="Write it to FILE; - is standard output.")
@click.option("--open", "in_browser", is_flag=True, help="Open it in the browser.")
@json_option
@click.pass_obj
def view(
    start: Path, symbol: str | None, output: str | None, in_browser: bool, as_json: bool
) -> None:
    """Write one offline HTML page of the graph, as .brevi/view.html, and print its path.

    The page opens on SYMBOL, or else on the project's folders. It holds the project's source.

    \b
    Example:
      brevi view main
    """
    if output == "-" and (in_browser or as_json):
        raise click.UsageError("--open and --json need a file, not `-o -`.")
    with open_graph(as_json) as graph:
        page = graph.view(symbol).encode()
    if output == "-":
        print_bytes(page)
        warn(_HOLDS_SOURCE)
        return
    if output:
        path = (start / output).absolute()
        write_output(path, page, private=True)
    else:
        path = index_folder(graph.root) / "view.html"
        try:
            # This replaces a link that came with the clone, where a plain write would follow it.
            replace_file(path, page, private=True)
        except OSError as error:
            raise BreviError(f"{path}: {error.strerror or error}") from error
    tell({"path": str(path), "bytes": len(page)}, lambda _: [str(path)], as_json)
    warn(_HOLDS_SOURCE)
    if in_browser:
        import webbrowser

        if not webbrowser.open(path.as_uri()):
            warn("no browser was found; open that file in one")
