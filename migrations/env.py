"""Run by `app.platform.database.migrate`, which brings the connection, its transaction and the lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
