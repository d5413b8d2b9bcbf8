"""Flow follows values through untyped code, to find the calls that types alone cannot settle.

    def spin(part):           the slot (spin, "0") receives an instance of Stone,
        part.turn()           so this call has an edge to Stone.turn, with the evidence `flow`
    spin(Stone())

The resolver pulls from a use to its definition. Flow pushes the other way, from an argument to its
parameter, and that is cyclic by nature. So it is a stage of its own, after resolution. It is an
inclusion-based points-to analysis (Andersen's), whose call graph grows as it runs.

An *atom* is one abstract value: a function, a class, an instance of a class, or a container. A
*slot* is a place that holds atoms: an untyped parameter, a result, a variable, a field, or the
items of a container. A *term* is one step of a file's code, such as "the member `turn` of that".

1. While the resolver works on a file, it writes the file's *summary* (`resolve/summariser.py`):
   its terms, and what others need to know of its classes and functions. Whatever has a stated type
   is a constant there, so a stated type always wins. `summary.py` defines the format.
2. `solver.py` pushes atoms through the terms, in *rounds*, until no slot gains any. `heap.py` holds
   the slots, `access.py` and `calls.py` connect them, and `members.py` looks up members. None of
   them reads facts or knows a language.
3. `targets.py` turns the atoms that reached each unsettled site into edges and uses.

Each file *publishes* the atoms that it sent to each slot, with the round in which they first
arrived. What it sends in one round depends only on earlier rounds. So there is exactly one state in
which every file's publications follow from all the others', and a value cannot keep itself alive
round a cycle. That is why `region.py` can solve only the files near an edit, against what the rest
published before, and still give what a cold build gives. It is also why several processes can
share a cold build (`shard.py`).

It simplifies on purpose:

- All instances of a class share their fields, and an assignment never removes an earlier value.
- A function has one set of slots for all its calls. But if it returns a parameter or its receiver
  as it is, each call gets back only its own.
- Code outside the project passes nothing in. So a site may have more targets than flow finds, and
  it stays unsettled for every other symbol of its name.
- What tests pass into production code is *marked*. It gives the evidence `test-flow`, and
  production code never gets an edge to a test's own class or function.
- Past the limits of a slot (`heap.py`), a file (`file_graph.py`) or a site (`targets.py`), it gives
  no edge.
"""
