"""Decides from its text whether a `.h` file is C or C++."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.c.lexicon import mask
from brevi.graph.languages.c.preprocessor import without_directives
from brevi.graph.syntax.lexicon import SPACES

_CPLUSPLUS: Final = re.compile(
    rb"\b(?:namespace(?:\s++[\w:]++)?\s*+\{|template\s*+<|using\s++(?:namespace\b|\w++\s*+[=:])"
    rb"|(?<!@)class\s++\w[\w\s]{0,200}+[{:;]|(?:public|private|protected)\s*+:|virtual\s++[\w~]"
    rb"|struct\s++\w++\s*+:\s*+[A-Za-z]|operator\s*+[=<(\[]\S{0,2}\s*+\(|constexpr\s|nullptr\b"
    rb'|extern\s*+"{5}(?!"))|\w::[\w~]|\)\s*+(?:const|noexcept|override)\s*+[;{]'
    rb"|[(,]\s*+(?:const\s++\w++\s*+&|\w++&\s)\s*+\w++\s*+[,)]"
)
_NAMESPACE_MACRO: Final = re.compile(rb"#[ \t]*+define[ \t]++\w++[\s\\]++namespace[ \t]++\w")
_QUALIFIED_NAME: Final = re.compile(rb"(?<!\[\[)\b[A-Za-z_]\w*+::[A-Za-z_]\w*+\s*+[(<:]")
_DECLARATION: Final = re.compile(
    rb"^(?:const )?\w++(?:& | &)\w++\(|^\w[\w *]*+\((?:[\w *]++, ?)*+\w++[ *][\w *]++= ?[^=]"
    rb"|^struct (\w++)\s*+\{[^{}]{0,2000}?(?:[\s~]\1\(|\w [*&]?[A-Z][a-z]\w*+\(\w|\w \w++ = )",
    re.MULTILINE,
)
"""A function that returns a reference, a default argument, or a struct with C++ members."""
_LIBRARY: Final = re.compile(rb"^#\s*+include\s*+<[a-z_]++>", re.MULTILINE)
_STRUCT_WITH_METHOD: Final = re.compile(
    rb"\bstruct\s++\w++\s*+\{(?:[^{}()]*?[;\n])?[\w \t*&~]*?"
    rb"\b[a-z]\w*+\([^()*][^()]*+\)\s*+[;{]"
    rb"|\bstruct\s++\w++\s*+\{[^{}()]*?\w\(\)\s*+[;{]"
)
_OBJECTIVE_C: Final = re.compile(
    rb"^[ \t]*+@(?:(?:class|protocol|import)\b[\w \t,.]*+;"
    rb"|(?:interface|protocol)\b.*?(?:@end|\Z))",
    re.MULTILINE | re.DOTALL,
)


def is_cplusplus(source: bytes) -> bool:
    """Whether a header has C++ outside its comments, macros and `#ifdef __cplusplus` branches."""
    code = without_directives(source)
    if _CPLUSPLUS.search(code) or _STRUCT_WITH_METHOD.search(code):
        return True
    if b"__cplusplus" in source:
        return False
    written = mask(source)
    if b"::" in written and _QUALIFIED_NAME.search(written):
        return True  # in the body of a macro
    return bool(
        _LIBRARY.search(written) or _NAMESPACE_MACRO.search(written) or _DECLARATION.search(code)
    )


def without_objective_c(source: bytes) -> bytes:
    """Blank a header's Objective-C classes, which leaves the declarations that C can call."""
    if b"@end" not in source and b"@class" not in source:
        return source
    text = bytearray(source)
    for found in _OBJECTIVE_C.finditer(mask(source)):
        text[found.start() : found.end()] = found[0].translate(SPACES)
    return bytes(text)
