"""Small linear classifiers that ship in the package, and need neither a network nor a language model."""
