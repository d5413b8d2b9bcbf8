"""Selects the tests that a change can reach.

An extra test costs seconds and a missing one hides a fault. So a test file is left out only when
it is shown not to reach the change, and whatever Brevi cannot follow counts as reaching it.

- A symbol is *affected* if it may behave differently after the change.
- A *dependent* of a symbol is another that is affected when it is.
- A *gap* is a place where Brevi cannot tell what runs next, such as a computed import, a booted
  framework or a new process. Brevi assumes that a gap may run the changed code.

`worktree` and `changes` find the changed symbols. `selector` walks from those, and then from the
`gaps`, through their `dependents`, to the tests that `suite` finds. Say `net` changes:

    def net(): ...                       prices.py   changed
    class Cart:                          cart.py     affected, since `total` is its member
        def total(self): return net()                affected, by a call
    def test_json(): dumps(Cart())       selected: `dumps` may call any member of a Cart
    def test_page(): client.get("/")     selected: its `from django.test import ...` is a gap
    def test_tax(): prices.tax()         left out: it names nothing affected, and has no gap
"""

from brevi.graph.tasks.affected.records import Selection
from brevi.graph.tasks.affected.selector import affected, select

__all__ = ["Selection", "affected", "select"]
