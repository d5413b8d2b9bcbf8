"""`brevi hook AGENT`. `formats/` has a module for each agent, and the rest is shared by them."""
