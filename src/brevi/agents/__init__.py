"""Brevi's integrations with coding agents: the MCP server, the hooks, the proxy and `install`."""
