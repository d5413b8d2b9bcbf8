"""The operations that TypeScript's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import TRANSPARENT, Opcode

EXPECTED: Final = Opcode("expected")  # the type that is expected of an expression
RESULT: Final = Opcode("result")  # the result that is expected of a function
THIS: Final = Opcode(
    "this"
)  # `this` in a function, which may be in an object literal (the second operand)
AWAIT: Final = Opcode("await")  # `await a`
ITERATE: Final = Opcode("iterate")  # an item of an iterable
UNPACK: Final = Opcode("unpack")  # the item at the position in `detail`
INDEX: Final = Opcode("index")  # `a[i]`, or the type `A[I]`
ASSIGN: Final = Opcode(
    "assign"
)  # a variable with a stated type (the first operand) just after an assignment
BIND: Final = Opcode("bind")  # `f.bind(...)`: the receiver, and the call's own result
HAVING: Final = Opcode("having")  # a value for which `detail in value` is true
LACKING: Final = Opcode("lacking")  # a value for which it is false
DISCRIMINATE: Final = Opcode(
    "discriminate"
)  # a value whose member `detail` equals the second operand
EXCLUDE: Final = Opcode("exclude")  # a value whose member `detail` does not
ASSERTED: Final = Opcode("asserted")  # the first operand if the third asserts, else the second
CONDITIONAL: Final = Opcode(
    "conditional"
)  # `A extends B ? C : D`, followed by its `infer` variables
MAPPED: Final = Opcode("mapped")  # `{[K in Keys as Name]: T}`: K, Keys, T and Name
KEYOF: Final = Opcode("keyof")  # `keyof A`
ELEMENT: Final = Opcode("element")  # the item type of an array type
TEMPLATE: Final = Opcode("template")  # a template literal type

EVIDENCE: Final = {
    AWAIT: TRANSPARENT,
    ASSERTED: TRANSPARENT,
    RESULT: "return-type",
    ASSIGN: "annotation",
    DISCRIMINATE: "narrowing",
    **dict.fromkeys((INDEX, UNPACK, ITERATE), "element"),
}
