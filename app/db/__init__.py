"""What is kept, in SQLite or Postgres."""
