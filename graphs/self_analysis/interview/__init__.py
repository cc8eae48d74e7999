"""A turn with a model: it drafts the card, and code holds the draft to the rubric and to the student's words."""
