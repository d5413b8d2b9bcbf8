"""Higher-level queries: what to read for a task, a project's main symbols, which tests to run."""
