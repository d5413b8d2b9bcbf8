"""One resolver for every language: from the facts of a project to the edges of a file.

It does what a compiler's checker does, lazily and only as far as a call graph needs. To resolve
`cart.add(x).total()` it evaluates `cart` to an instance of `Cart` (`evaluator`), finds `add` along
the ancestors (`hierarchy`, `members`), chooses among overloads (`overloads`), infers the type
arguments (`inference`), substitutes them into the result (`invocation`), and goes on to
`total`. `sites` and `inheritance` turn such answers into edges. Whatever differs between
languages is asked of a `Rules` object.

Deliberate simplifications: variance is ignored, a loop is not iterated to a fixed point, an
untyped parameter is not inferred from its callers, and a cycle evaluates to "unknown".
"""

from brevi.graph.resolve.project import Languages, Project
from brevi.graph.resolve.resolver import Resolver

__all__ = ["Languages", "Project", "Resolver"]
