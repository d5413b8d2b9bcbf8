"""What a rename must know of each language: which names are valid, and what depends on a name."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

_C_KEYWORDS: Final = """
    auto bool break case char const continue default do double else enum extern false float for goto
    if inline int long register return short signed sizeof static struct switch true typedef union
    unsigned void volatile while
"""
_GO_KEYWORDS: Final = """
    _ break case chan const continue default defer else fallthrough for func go goto if import
    interface map package range return select struct switch type var
"""
_MARKED_OVERRIDE: Final = r"\boverride\b"


class Renaming(NamedTuple):
    keywords: str = ""
    member_keywords: str | None = None
    """The keywords that cannot name a member, if those are fewer."""
    type_keywords: str = ""
    """The other words that cannot name a type."""
    extra_letters: str = ""
    """What a name may hold besides letters, digits and underscores."""
    endings: str = ""
    """What may be a name's last character."""
    sigils: str = ""
    """What may stand before a name. A rename keeps it."""
    special: str = r"main"
    """A pattern for the functions and methods that the language calls by name."""
    override_mark: str = ""
    """A pattern for what shows that a method overrides. It is searched in the declaration."""
    must_mark_overrides: bool = False
    marks_by_block: bool = False
    """Whether each method that has an outside base implements it, as in `impl Trait for`."""
    method_sets: str = ""
    """The methods of standard interfaces that a type satisfies by having them, between commas."""
    base_call: str = r"\b(super|base)\."
    """A pattern for what stands before the name in a call of the overridden method."""
    record_mark: str = ""
    """A pattern for the signature of a type whose constructor must spell its fields' names."""
    separates_methods: bool = False
    """Whether a method and a field of one name are two things."""
    annotation: str = ""
    """A pattern for what stands before a type in a signature, if a method can hide that type."""
    folder_is_scope: bool = False
    """Whether the files of one folder share their top-level names."""
    package_clause: str = ""
    """A pattern whose group is a file's package, if a name's spelling can hide it from others."""
    names_file: bool = False
    """Whether a file must have the name of its top-level type."""
    shorthands: str = ""
    """The kinds of syntax node that are short for `key: variable`, and that read the variable."""
    shorthand_patterns: str = ""
    """Those that read the key, and bind the variable."""
    export_object: str = ""
    """A pattern for the text before an object whose keys are the module's exports."""


_RENAMING: Final = {
    "python": Renaming(
        keywords="""
            False None True __debug__ and as assert async await break class continue def del elif
            else except finally for from global if import in is lambda nonlocal not or pass raise
            return try while with yield
        """,
        special=r"__\w+__",
        annotation=r"(:|->|\||\[([^]]*,)?)\s*",
        override_mark=r"@(\w+\.)?override\b",
        base_call=r"\bsuper\([^()]*\)\.",
    ),
    "typescript": Renaming(
        keywords="""
            arguments await break case catch class const continue debugger default delete do else
            enum eval export extends false finally for function if implements import in instanceof
            interface let new null package private protected public return static super switch this
            throw true try typeof undefined var void while with yield
        """,
        member_keywords="__proto__ prototype",
        type_keywords="any bigint boolean never number object string symbol unknown",
        extra_letters="$",
        sigils="#",
        special="constructor",
        override_mark=_MARKED_OVERRIDE,
        shorthands="shorthand_property_identifier",
        shorthand_patterns="shorthand_property_identifier_pattern",
        export_object=r"\bmodule\.exports\s*=\s*",
    ),
    "go": Renaming(
        keywords=f"{_GO_KEYWORDS} false iota nil true",
        member_keywords=_GO_KEYWORDS,
        special="main|init",
        method_sets="""
            Len Less Swap Push Pop, Header Write WriteHeader, String Set, Deadline Done Err Value,
            Read Write Close LocalAddr RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline,
            Accept Close Addr, Network String, Name Size Mode ModTime IsDir Sys, Stat Read Close,
            Name IsDir Type Info, Enabled Handle WithAttrs WithGroup,
            Write Sum Reset Size BlockSize, Error Unwrap, Error Is, Error As, Error Timeout,
            Error Temporary, Lock Unlock, Flush, Hijack, Seek, ReadAt, WriteAt, ReadFrom, WriteTo,
            ReadByte, WriteByte, WriteString, Open, Scan, Value, Format, GoString, LogValue,
            MarshalBinary, UnmarshalBinary, MarshalXML, UnmarshalXML
        """,
        folder_is_scope=True,
        package_clause=r"(?m)^package\s+(\w+)",
    ),
    "java": Renaming(
        keywords="""
            _ abstract assert boolean break byte case catch char class const continue default do
            double else enum extends false final finally float for goto if implements import
            instanceof int interface long native new null package private protected public return
            short static strictfp super switch synchronized this throw throws transient true try
            void volatile while
        """,
        type_keywords="permits record sealed var yield",
        extra_letters="$",
        override_mark=r"@Override\b",
        record_mark=r"\brecord\b",
        separates_methods=True,
        folder_is_scope=True,
        names_file=True,
    ),
    "kotlin": Renaming(
        keywords="""
            as break class continue do else false for fun if in interface is null object package
            return super this throw true try typealias typeof val var when while
        """,
        override_mark=r"\b(override|operator)\b",
        must_mark_overrides=True,
        separates_methods=True,
        folder_is_scope=True,
    ),
    "csharp": Renaming(
        keywords="""
            abstract as base bool break byte case catch char checked class const continue decimal
            default delegate do double else enum event explicit extern false finally fixed float for
            foreach goto if implicit in int interface internal is lock long namespace new null
            object operator out override params private protected public readonly ref return sbyte
            sealed short sizeof stackalloc static string struct switch this throw true try typeof
            uint ulong unchecked unsafe ushort using virtual void volatile while
        """,
        sigils="@",
        special="Main",
        override_mark=_MARKED_OVERRIDE,
        folder_is_scope=True,
    ),
    "rust": Renaming(
        keywords="""
            _ Self abstract as async await become box break const continue crate do dyn else enum
            extern false final fn for gen if impl in let loop macro match mod move mut override priv
            pub ref return self static struct super trait true try type typeof unsafe unsized use
            virtual where while yield
        """,
        separates_methods=True,
        marks_by_block=True,
        shorthands="shorthand_field_initializer",
        shorthand_patterns="shorthand_field_identifier",
    ),
    "ruby": Renaming(
        keywords="""
            BEGIN END alias and begin break case class def defined? do else elsif end ensure false
            for if in module next nil not or redo rescue retry return self super then true undef
            unless until when while yield
        """,
        endings="?!",
        shorthands="hash_key_symbol",
        sigils="@$",
        special=r"initialize|method_missing|respond_to_missing\?|to_s|inspect|each",
    ),
    "php": Renaming(
        keywords="""
            abstract and array as break callable case catch class clone const continue declare
            default do echo else elseif empty eval exit extends final finally fn for foreach
            function global goto if implements include instanceof insteadof interface isset list
            match namespace new or print private protected public readonly require return static
            switch throw trait try unset use var while xor yield
        """,
        member_keywords="class this",
        sigils="$",
        special=r"__\w+",
        override_mark=r"#\[\\?Override\]",
        base_call=r"\bparent::",
        separates_methods=True,
        names_file=True,
    ),
    "c": Renaming(keywords=f"{_C_KEYWORDS} restrict"),
    "cpp": Renaming(
        keywords=f"""
            {_C_KEYWORDS} alignas alignof and asm catch class co_await co_return co_yield concept
            const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export
            friend mutable namespace new noexcept not nullptr operator or private protected public
            reinterpret_cast requires static_assert static_cast template this thread_local throw try
            typeid typename using virtual wchar_t xor
        """,
        override_mark=_MARKED_OVERRIDE,
    ),
    "swift": Renaming(
        keywords="""
            _ Any Self as associatedtype break case catch class continue default defer do else enum
            extension fallthrough false fileprivate for func guard if import in inout internal is
            let nil operator private protocol public repeat rethrows return self static struct super
            switch throw throws true try typealias var where while
        """,
        special="init|deinit|subscript|callAsFunction",
        override_mark=_MARKED_OVERRIDE,
        folder_is_scope=True,
    ),
}


def renaming_of(language: str) -> Renaming:
    return _RENAMING[language]


def is_identifier(language: str, name: str) -> bool:
    rules = renaming_of(language)
    stem = name[:-1] if name.endswith(tuple(rules.endings)) else name
    return "".join("_" if each in rules.extra_letters else each for each in stem).isidentifier()


def is_keyword(language: str, name: str, *, is_member: bool, is_type: bool) -> bool:
    rules = renaming_of(language)
    keywords = rules.member_keywords if is_member else None
    return name in f"{keywords or rules.keywords} {rules.type_keywords * is_type}".split()


def is_special(language: str, name: str) -> bool:
    return re.fullmatch(renaming_of(language).special, name) is not None
