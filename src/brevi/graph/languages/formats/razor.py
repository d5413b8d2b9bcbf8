"""Translates a Razor component, page or view to the class that its compiler would make.

    @inject Till Register                    partial class Day {
    <p>@Register.Balance()</p>                   Till Register { get; }
    @code { void End() {} }                      void End() {}
                                                 void BuildRenderTree() { _ = Register.Balance(); }
                                             }

`csharp/razor.py` adds what depends on other files: the namespace, and the folder's imports.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import Final

from brevi.graph.languages.csharp.dialect import LEXICON
from brevi.graph.languages.csharp.names import BY_FOLDER, RAZOR_IMPORTS
from brevi.graph.languages.formats.translation import VOID_ELEMENTS, Span, Translation

_QUOTED: Final = rb"/\*.*?(?:\*/|\Z)|//[^\n]*|%b|%b" % (LEXICON.long_string, LEXICON.string)
_BRACKET: Final = re.compile(rb"%b|[()\[\]]" % _QUOTED, re.DOTALL)
_IN_CODE: Final = re.compile(rb"(?P<quoted>%b)|[{}]|@[*:<]|<(?=[A-Za-z])|@" % _QUOTED, re.DOTALL)
_IN_MARKUP: Final = re.compile(rb"@@|@\(|(?<![A-Za-z\d])@|<(/?)([A-Za-z][\w.:-]*+)|/?>|\n")
_COMMENT: Final = re.compile(rb"@\*.*?(?:\*@|\Z)", re.DOTALL)

_DIRECTIVE: Final = re.compile(
    rb"(addTagHelper|attribute|implements|inherits|inject|layout|model|namespace|page|"
    rb"preservewhitespace|removeTagHelper|rendermode|tagHelperPrefix|typeparam|using)"
    rb"[ \t]++(?![(=]|var )([^\n;]*+)"
)
_MEMBERS: Final = re.compile(rb"(?:code|functions)\s*+\{")
_SECTION: Final = re.compile(rb"section\s++\w++")
_STATEMENT: Final = re.compile(
    rb"(?:if|for|(?:await )?foreach|while|switch|lock|using)\s*+\(|(?:try|do)\s*+\{"
)
_CLAUSE: Final = re.compile(rb"\s*+(?:else(?:\s++if\s*+\(|\s*+\{)|catch\s*+[({]|finally\s*+\{)")
_WHILE: Final = re.compile(rb"\s*+while\s*+(?=\()")
_ATTRIBUTE: Final = re.compile(rb'([\w:-]++)\s*+=\s*+"')
_CODE_ATTRIBUTE: Final = re.compile(rb"(?!.*:(?:event|format)$)(?:on|bind|ref$|key$|attributes$)")
_VALUE: Final = re.compile(rb'[(\["]')
_NAME: Final = re.compile(rb"(?:await\s++)?[A-Za-z_\x80-\xff][\w\x80-\xff]*+")
_LINK: Final = re.compile(rb"[?!]?(?:\.[A-Za-z_\x80-\xff][\w\x80-\xff]*+|(\[))|(\()")
_DEEPEST: Final = 100
"""Markup and code that alternate more deeply than this are not read."""


def translate(path: str, source: bytes) -> Translation:
    return _Razor(path, source).translate()


class _Razor:
    def __init__(self, path: str, source: bytes) -> None:
        self._source = source
        self._out = Translation(source)
        self._path = path
        self._is_component = path.endswith(".razor")
        self._directives: dict[bytes, list[Span]] = {}
        self._members: list[bytes | Span] = []
        self._body: list[bytes | Span] = []
        """The pieces of the code being written: the method that renders, or a block of members."""
        self._depth = 0

    def translate(self) -> Translation:
        self._markup(0)
        out, directives = self._out, self._directives.get
        for using in directives(b"using", ()):
            out.add(b"using ", using, b";\n")
        out.add(b"namespace ", *directives(b"namespace", [BY_FOLDER.encode()])[:1], b";\n")
        if self._path.rpartition("/")[2] in RAZOR_IMPORTS.values():
            return out
        for attribute in directives(b"attribute", ()):
            out.add(attribute, b"\n")
        out.add(b"public partial class ", self._class_name())
        parameters = [re.split(rb"\s", out.text(each))[0] for each in directives(b"typeparam", ())]
        out.add(b"<%b>" % b", ".join(parameters) if parameters else b"")
        bases = [*directives(b"inherits", ()), *directives(b"implements", ())]
        for number, base in enumerate(bases):
            out.add(b", " if number else b" : ", base)
        out.add(b" {\n")
        for service in directives(b"inject", ()):
            out.add(service, b" { get; }\n")
        out.add(*self._members, b"\nvoid ")
        out.add(b"BuildRenderTree(" if self._is_component else b"ExecuteAsync(")
        for model in directives(b"model", [])[:1]:
            out.add(model, b" Model")
        out.add(b") {\n")
        for layout in directives(b"layout", ()):
            out.add(b"_ = typeof(", layout, b");\n")
        out.add(*self._body, b"\n}}\n")
        return out

    def _class_name(self) -> bytes:
        """A view is named after its folder too, so that it is not taken for its model."""
        parts = self._path.rpartition(".")[0].split("/")
        name = parts[-1] if self._is_component else "_".join(["", *parts][-2:])
        return re.sub(r"\W|^(?=\d)", "_", name).encode()

    def _markup(self, position: int, until: bytes = b"") -> int:
        """Read to the end of the file or, with `until`, of the first element (`>`) or the line."""
        opened: Counter[bytes] = Counter()
        tag = None
        while found := _IN_MARKUP.search(self._source, position):
            position = found.end()
            if found[0] in (b"@", b"@("):
                position = self._transition(found.start() + 1, is_in_tag=tag is not None)
            elif found[2]:
                tag = found
                self._component(found)
            elif found[0] == until == b"\n":
                return position
            elif tag and found[0].endswith(b">"):
                if found[0] == b">" and tag[2] not in VOID_ELEMENTS:
                    opened[tag[2]] += -1 if tag[1] else 1
                if until == b">" and not opened[next(iter(opened), b"")]:
                    return position
                tag = None
        return len(self._source)

    def _component(self, tag: re.Match[bytes]) -> None:
        if self._is_component and re.fullmatch(rb"[A-Z][\w.]*\w|[A-Z]", tag[2]):
            before, after = (b"_ = typeof(", b");\n") if tag[1] else (b"_ = new ", b"();\n")
            self._body += [before, tag.span(2), after]

    def _transition(self, start: int, *, is_in_tag: bool = False) -> int:
        """Read what follows an `@`, and return its end."""
        source = self._source
        if found := _COMMENT.match(source, start - 1):
            self._out.prose.append(found.span())
            return found.end()
        if (
            is_in_tag
            and source[start - 2] in b" \t\n"
            and (found := _ATTRIBUTE.match(source, start))
        ):
            is_code = _CODE_ATTRIBUTE.match(found[1]) and not source.startswith(b"@", found.end())
            return (
                self._expression(found.end(), self._value_end(found.end()))
                if is_code
                else found.end()
            )
        if not is_in_tag and (found := _DIRECTIVE.match(source, start)):
            self._directives.setdefault(found[1], []).append(found.span(2))
            return found.end()
        if found := _MEMBERS.match(source, start):
            body, self._body = self._body, self._members
            end = self._block(found.end())
            self._body = body
            return end
        if source.startswith(b"{", start):
            return self._block(start + 1)
        if _STATEMENT.match(source, start):
            return self._statement(start)
        if found := _SECTION.match(source, start):
            return found.end()
        return self._expression(start, self._expression_end(start))

    def _expression(self, start: int, end: int) -> int:
        if end > start:
            self._body += [b"_ = ", (start, end), b"\n;\n"]
        return end

    def _expression_end(self, start: int) -> int:
        if self._source.startswith(b"(", start):
            return self._after_brackets(start)
        found = _NAME.match(self._source, start)
        end = found.end() if found else start
        while found and (found := _LINK.match(self._source, end)):
            end = self._after_brackets(found.end() - 1) if found.lastindex else found.end()
        return end

    def _value_end(self, position: int) -> int:
        """An attribute's code may have quotes of its own, inside brackets."""
        while (found := _VALUE.search(self._source, position)) and found[0] != b'"':
            position = self._after_brackets(found.start())
        return found.start() if found else len(self._source)

    def _after_brackets(self, start: int) -> int:
        depth = 0
        for found in _BRACKET.finditer(self._source, start):
            depth += (found[0] in (b"(", b"[")) - (found[0] in (b")", b"]"))
            if not depth:
                return found.end()
        return len(self._source)

    def _statement(self, start: int) -> int:
        """Read a statement that has blocks, with its `else` and its like."""
        source, is_do = self._source, self._source.startswith(b"do", start)
        found = _STATEMENT.match(source, start)
        while found:
            head = (
                self._after_brackets(found.end() - 1) if found[0][-1:] == b"(" else found.end() - 1
            )
            brace = source.find(b"{", head) + 1 or len(source)
            self._body.append((start, brace))
            start = self._block(brace)
            self._body.append(b"}\n")
            found = _CLAUSE.match(source, start)
        if is_do and (found := _WHILE.match(source, start)):
            span = start, (start := self._after_brackets(found.end()))
            self._body += [span, b";\n"]
        return start

    def _block(self, start: int) -> int:
        """Copy code up to its closing brace, translating any markup in it. Return what follows."""
        source, position, braces = self._source, start, 1
        last = b"{"  # The last byte of code so far. Markup starts only where a statement can.
        self._depth += 1
        while self._depth < _DEEPEST and (found := _IN_CODE.search(source, position)):
            token, at = found[0], found.start()
            last = source[position:at].rstrip()[-1:] or last
            position = found.end()
            braces += (token == b"{") - (token == b"}")
            if not braces:
                break
            if (
                found["quoted"]
                or token in (b"{", b"}")
                or (len(token) == 1 and last not in b"{};:")
            ):
                last = last if token[:1] == b"/" else token[-1:]
                continue
            self._body.append((start, at))
            start = position = self._markup_in_code(token, at)
            last = last if token == b"@*" else b";"
        else:
            at = position = len(source)
        self._depth -= 1
        self._body += [(start, at), b"\n"] if self._depth < _DEEPEST - 1 else []
        return position

    def _markup_in_code(self, token: bytes, start: int) -> int:
        if token in (b"@", b"@*"):
            return self._transition(start + 1)
        if token == b"@:":
            return self._markup(start + 2, until=b"\n")
        # `@<p></p>` is a value: a function that renders.
        self._body.append(b"() => {\n" if token == b"@<" else b"{\n")
        end = self._markup(start + len(token) - 1, until=b">")
        self._body.append(b"}\n")
        return end
