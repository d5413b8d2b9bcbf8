"""The MCP server: a table of tools over the library, and two ways to reach it."""
