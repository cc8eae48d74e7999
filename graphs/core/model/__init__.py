"""The one way to a model. `loop` assembles it, and is the place to start reading."""
