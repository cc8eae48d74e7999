"""The router's decisions: asking for one, correcting one, and their history."""
