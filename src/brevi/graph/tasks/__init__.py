"""Answers in the shape of a task: what to read, what matters most, which tests to run."""
