"""The steps of a sync, which brings the index up to date. A cold build is a sync of an empty index.

`plan` finds the files that changed. `pipeline` parses them (`extraction`), finds the files that
depend on what changed, and resolves both (`resolution`). The work is cut into batches
(`scheduling`), and `dispatcher` sends them to this process, to workers or to a cluster.
"""
