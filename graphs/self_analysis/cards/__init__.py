"""A card as it is saved, and the ways in which it changes."""
