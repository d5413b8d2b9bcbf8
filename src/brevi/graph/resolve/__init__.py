"""One resolver for every language. It turns the facts of a project into the edges of a file.

It does what a compiler's type checker does, but lazily and only as far as a call graph needs. To
resolve `cart.add(x).total()`, it:

1. evaluates `cart` to an instance of `Cart` (`evaluator`, `values`),
2. finds `add` along the class's MRO (`hierarchy`, `members`),
3. chooses among its overloads (`overloads`),
4. infers the type arguments (`inference`) and substitutes them into the result (`invocation`),
5. and repeats these steps for `total`.

`sites` and `inheritance` turn the results into edges, and `naming` into uses of names. Whatever
differs between languages is asked of the language's `Rules`.

It simplifies on purpose: it ignores variance, does not iterate a loop to a fixed point, and
evaluates a cycle to "unknown". It does not infer an untyped parameter from its callers.
`summariser` writes down what `graph/flow/` needs to do that afterwards.
"""

from brevi.graph.resolve.project import Languages, Project
from brevi.graph.resolve.resolver import Resolver

__all__ = ["Languages", "Project", "Resolver"]
