"""Whether a model is good enough for the coach, and how often the router is right."""
