"""The operations that Go's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

PACKAGE: Final = Opcode("package")  # an import that is used under the package's own name
VARIABLE: Final = Opcode("variable")  # a variable's value, which may be replaced later
FIRST: Final = Opcode("first")  # the first result of a call
UNPACK: Final = Opcode("unpack")  # the result at the position in `detail`
UNDERLYING: Final = Opcode("underlying")  # what `type B A` embeds
BOUND: Final = Opcode("bound")  # the constraint of the type parameter at `detail`
SPECIALIZE: Final = Opcode("specialize")  # `f[T]`
INDEX: Final = Opcode("index")  # `a[i]`
KEY: Final = Opcode("key")  # the first variable of `range`
ITERATE: Final = Opcode("iterate")  # the second variable of `range`, or `<-channel`

EVIDENCE: Final = dict.fromkeys((UNPACK, INDEX, KEY, ITERATE), "element")
