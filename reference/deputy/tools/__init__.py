"""The built-in tools, the tools of MCP servers, and which of them a session gets."""
