"""The reserved words of C and C++, by the part that they play."""

from __future__ import annotations

from typing import Final


def _words(text: bytes) -> frozenset[bytes]:
    return frozenset(text.split())


TYPES: Final = _words(b"void char short int long float double signed unsigned bool _Bool auto")
TAGS: Final = _words(b"struct union enum class")
SPECIFIERS: Final = _words(
    b"static extern inline const volatile register typedef restrict constexpr thread_local"
    b" _Thread_local _Noreturn _Atomic __inline __inline__ __forceinline __thread"
)
OPERATIVE: Final = _words(
    b"return else case goto do sizeof if while for switch default break continue"
    b" new delete throw co_await co_return co_yield and or not xor requires using"
)
"""The words after which a name is no declaration."""
OPENERS: Final = _words(
    b"typedef static extern template namespace using public private protected static_assert"
)
"""The words that nothing precedes in a declaration."""

KEYWORDS: Final = (
    TYPES
    | SPECIFIERS
    | _words(b"struct union enum return else case goto do sizeof if while for switch default")
    | _words(b"break continue asm typeof __typeof __typeof__ _Alignof __alignof__ alignof _Generic")
    | _words(b"defined __try __except __finally")
)
CPP_KEYWORDS: Final = (
    KEYWORDS
    | TAGS
    | OPERATIVE
    | OPENERS
    | _words(b"virtual explicit friend mutable typename operator final override noexcept try catch")
    | _words(b"decltype alignas consteval constinit concept export this")
)
