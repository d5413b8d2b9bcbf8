"""The operations that TypeScript's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

EXPECTED: Final = Opcode(b"expected")  # the type that is expected of an expression
RESULT: Final = Opcode(b"result")  # the result that is expected of a function
THIS: Final = Opcode(b"this")
"""`this` in a function, which may be in an object literal (the second operand)."""
DOCUMENTED: Final = Opcode(b"documented")
"""A name in JSDoc, as a type and as a value. If neither is declared or imported, it is unknown."""
SELF: Final = Opcode(b"self")  # `this` in an object's method, which its heirs may run too
CREATED: Final = Opcode(b"created")  # `new Map()`: the call, and the container for flow
AWAIT: Final = Opcode(b"await")  # `await a`
ITERATE: Final = Opcode(b"iterate")  # an item of an iterable
UNPACK: Final = Opcode(b"unpack")  # the item at the position in `detail`
INDEX: Final = Opcode(b"index")  # `a[i]`, or the type `A[I]`
ASSIGN: Final = Opcode(b"assign")
"""A variable with a stated type (the first operand) just after an assignment."""
BIND: Final = Opcode(b"bind")  # `f.bind(...)`: the receiver, and the call's own result
FUNCTION: Final = Opcode(b"function")
"""The `f` of `f.call(this)`, given both, unless it has a member `detail` of its own."""
FORWARDED: Final = Opcode(b"forwarded")
"""The result of `f.call(...)`: FUNCTION, the call of that, and the call as written."""
IF_MARKED: Final = Opcode(b"if marked")
"""The second operand if the first is a function with the modifier `detail`, or else null."""
CASED: Final = Opcode(b"cased")  # `a.toLowerCase()` or `toUpperCase`: `a`, and the call's result
HAVING: Final = Opcode(b"having")  # a value for which `detail in value` is true
LACKING: Final = Opcode(b"lacking")  # a value for which it is false
DISCRIMINATE: Final = Opcode(b"discriminate")
"""A value whose member `detail` equals the second operand."""
EXCLUDE: Final = Opcode(b"exclude")  # a value whose member `detail` does not
TRUTHY: Final = Opcode(b"truthy")  # a value whose member `detail` is truthy
FALSY: Final = Opcode(b"falsy")  # a value whose member `detail` is not
ASSERTED: Final = Opcode(b"asserted")  # the first operand if the third asserts, else the second
CONDITIONAL: Final = Opcode(b"conditional")
"""`A extends B ? C : D`, followed by its `infer` variables."""
MAPPED: Final = Opcode(b"mapped")  # `{[K in Keys as Name]: T}`: K, Keys, T and Name
KEYOF: Final = Opcode(b"keyof")  # `keyof A`
ELEMENT: Final = Opcode(b"element")  # the item type of an array type
TEMPLATE: Final = Opcode(b"template")  # a template literal type
EITHER: Final = Opcode(b"either")  # an imported or exported name: its value, its type or both
SETTER: Final = Opcode(b"setter")  # the setter that assigning to a member runs

EVIDENCE: Final = {
    EITHER: TRANSPARENT,
    SETTER: TRANSPARENT,
    FUNCTION: TRANSPARENT,
    CREATED: TRANSPARENT,
    SELF: "self",
    FORWARDED: "return-type",
    AWAIT: TRANSPARENT,
    ASSERTED: TRANSPARENT,
    RESULT: "return-type",
    ASSIGN: "annotation",
    DISCRIMINATE: "narrowing",
    TRUTHY: TRANSPARENT,
    FALSY: TRANSPARENT,
    **dict.fromkeys((INDEX, UNPACK, ITERATE), "element"),
}
