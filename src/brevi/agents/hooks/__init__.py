"""What `brevi hook AGENT` does: a module for each agent's format, over the work that they share."""
