"""Shortens command output, and stores the original so that `recall` can return what was cut.

lines      decodes the bytes
shorten    picks a strategy: `answer` drops only noise, a module of `shapes` summarises
marks      what both strategies return: the lines to show, with a rank and a score
layout     writes the result from the marks, within the budget
decision   archives the original, and falls back to it on any error
"""
