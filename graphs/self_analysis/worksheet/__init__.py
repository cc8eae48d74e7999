"""A turn with no model: the student fills each slot of the card in answer to a fixed question."""
