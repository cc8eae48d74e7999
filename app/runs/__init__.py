"""Background runs, on DBOS."""
