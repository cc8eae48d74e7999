"""Agent files: AIGNE's format, with our own additions."""
