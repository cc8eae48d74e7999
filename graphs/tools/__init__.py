"""Tools that agents hand to a model."""
