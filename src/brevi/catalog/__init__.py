"""Shrinks the skill and tool catalogs that an agent sends to a model.

A *catalog* is the list of skills (or tools) in a request. A *turn* is one message from the user. An
*attachment* is the text that Brevi adds to a turn: the descriptions of the skills that match it. A
*pin* is a skill that is always described because the user often uses it. A *profile* is a set of
aliases and sample queries that a model wrote for a skill.

`rewriter` parses a request (`providers`), finds its catalog (`embedded`), ranks the skills for each
turn (`ranking`), and writes a shorter catalog back (`renderer`). Those modules are pure. `api`
loads the files, history and model that they need.
"""
