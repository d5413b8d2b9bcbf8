"""Selects the tests that a change can reach.

An extra test costs seconds and a missing one hides a fault. So whatever Brevi cannot follow counts
as running all the code that it has a way to find.

- A symbol is *affected* if it may behave differently after the change.
- A *dependent* of a symbol is another that is affected when it is.
- A *guard* limits a dependent to the tests that also reach something else, such as a class.
- A *gap* is a place where Brevi cannot tell what runs next, such as a computed import, a booted
  framework or a new process.

`worktree` and `changes` find the changed symbols. `walk` goes from those, through their
`dependents`, to the tests that `suite` finds. `cache` keeps what they learn of each file between
questions. Say `net` changes:

    def net(): ...                        prices.py   changed
    class Cart:
        def total(self): return net()     cart.py     affected, by a call
    def test_total(): far(Cart()).total() selected: it writes `total`, and can have a Cart
    def test_size(): Cart().size()        left out: it does not write `total`
    def test_page(): client.get("/cart")  selected, if that route's handler calls `total`
    def test_cli(): subprocess.run(...)   selected: the process is a gap
"""

from brevi.graph.tasks.affected.records import Selection
from brevi.graph.tasks.affected.selector import affected, select

__all__ = ["Selection", "affected", "select"]
