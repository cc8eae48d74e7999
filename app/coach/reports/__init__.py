"""A session as a person reads it: on the page, in the terminal and in the report."""
