"""SQLite and Postgres: connecting, migrating, and telling of faults."""
