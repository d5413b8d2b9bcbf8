"""The operations that Go's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

PACKAGE: Final = Opcode(b"package")  # an import that is used under the package's own name
VARIABLE: Final = Opcode(b"variable")  # a variable's value, which may be replaced later
FIRST: Final = Opcode(b"first")  # the first result of a call
UNPACK: Final = Opcode(b"unpack")  # the result at the position in `detail`
UNDERLYING: Final = Opcode(b"underlying")  # what `type B A` embeds
BOUND: Final = Opcode(b"bound")  # the constraint of the type parameter at `detail`
SPECIALIZE: Final = Opcode(b"specialize")  # `f[T]`
INDEX: Final = Opcode(b"index")  # `a[i]`
KEY: Final = Opcode(b"key")  # the first variable of `range`
ITERATE: Final = Opcode(b"iterate")  # the second variable of `range`, or `<-channel`
FIELD_KEY: Final = Opcode(b"field key")  # `detail` in `T{detail: x}`: a field, else the operand

EVIDENCE: Final = dict.fromkeys((UNPACK, INDEX, KEY, ITERATE), "element")
