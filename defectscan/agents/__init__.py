"""Serving coding agents: their hooks, the MCP server, and setting both up."""
