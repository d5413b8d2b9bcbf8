"""The MCP server: a table of tools that call the library, served over stdio or HTTP."""
