"""What the agents do. Nothing here knows about HTTP, SQL or settings."""
