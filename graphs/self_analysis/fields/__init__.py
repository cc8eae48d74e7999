"""The kinds of field that a card is made of. Each knows its schema, its rubric, and how it is read and shown."""
