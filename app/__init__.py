"""How the agents are reached, and what is kept."""
