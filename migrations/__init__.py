"""The Alembic history, one for SQLite and Postgres."""
