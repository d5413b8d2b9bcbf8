"""The operations that C's front end records and its rules evaluate."""

from typing import Final

from brevi.graph.expressions import Opcode

INACTIVE: Final = Opcode(b"inactive")  # an `#include` in an inactive branch
EXPAND: Final = Opcode(b"expand")  # what one of the file's own macros makes of its name
EXTERN: Final = Opcode(b"extern")  # a function that is declared inside another
FIELDS: Final = Opcode(b"fields")  # the fields that a macro lists, as an unnamed struct
POINTEE: Final = Opcode(b"pointee")  # the function that a pointer holds
MACRO: Final = Opcode(b"macro")  # a word that the parser did not see, if it is a macro
REDECLARES: Final = Opcode(b"redeclares")  # the definition of a prototype or an `extern` variable
