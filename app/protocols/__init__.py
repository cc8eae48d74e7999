"""The agents, served over other programs' protocols: OpenAI's chat and MCP."""
