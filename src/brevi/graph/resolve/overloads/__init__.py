"""Overload resolution: which of several functions of one name a call means.

There are up to three steps. A language's *policy*, `Rules.overloads`, overrides the parts in which
that language differs. A *candidate* is one function, considered for one call.

    void log(Object o)    void log(String s)    void log(int a, int b)    log("hi")

1. *Match* the arguments with the parameters by position and label. `log(int, int)` drops out.
2. *Filter* by type. The other two are *applicable*, because a string is assignable to both.
3. *Rank* them. `log(String)` *beats* `log(Object)`, because its parameter is more specific.

`Overloads`, the default policy, takes the first applicable signature, as Python and TypeScript do.
`Ranking` adds the third step, for Java, Kotlin, C# and Swift. The type of an argument may be
unknown, so several candidates can remain, and the call is then unresolved.

C++ does not use this package: see `languages/cpp/overloads.py`.
"""

from brevi.graph.resolve.overloads.policy import CallSite, Overloads, parameters_of
from brevi.graph.resolve.overloads.ranking import Candidate, Ranking

__all__ = ["CallSite", "Candidate", "Overloads", "Ranking", "parameters_of"]
