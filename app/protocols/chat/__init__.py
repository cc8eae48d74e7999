"""OpenAI's Chat Completions protocol, and what it takes to coach a student through a chat client."""
