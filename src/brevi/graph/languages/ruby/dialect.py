"""How Ruby is parsed. Recovery finds blocks by their indentation, with `end` as a last clause."""

from __future__ import annotations

import tree_sitter_ruby
from tree_sitter import Language

from brevi.graph.syntax import Dialect, Draft, Lexicon, quoted

_HEREDOC = rb"<<[~-]['\"]?(?P<tag>[A-Z_]+)\b(?:[^\n]*+\n){1,500}?[ \t]*(?P=tag)(?=\n|\Z)"
LEXICON = Lexicon(
    comment=rb"(?<![?$])#(?!\{)[^\n]*|(?<![^\n])=begin\b.*?(?:\n=end\b|\Z)|(?<=\n)__END__\n.*",
    string=quoted(b'"') + b"|" + quoted(b"'") + rb"|(?:(?<=[(~])|(?<=[~,=] ))" + quoted(b"/"),
    long_string=_HEREDOC,
    long_opener=rb"<<[~-](?=['\"]?[A-Z_])",
    first=rb"[\"'/#<\\]|=b|__",
)


def _repair(draft: Draft) -> None:
    # The grammar wants `&&` and `||` at the end of a line, not at the start of the next.
    draft.rewrite(rb"^[ \t]*(&&|\|\||and\b|or\b)")
    # It takes no symbol of pictographs.
    draft.disguise(rb"(?<![\w:]):([\x80-\xff]+)")


DIALECT = Dialect(
    Language(tree_sitter_ruby.language()),
    LEXICON,
    _repair,
    clauses=(b"end", b"else", b"elsif", b"when", b"in", b"rescue", b"ensure"),
    headers=(b"if _", b"begin", b"case _", b""),
    endings=(b")", b" do", b" _", b";end"),
    labels=(b"def", b"class", b"module", b"if", b"unless", b"while"),
    braces=False,
)
