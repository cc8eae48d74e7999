"""The features put together, and the processes that serve them."""
