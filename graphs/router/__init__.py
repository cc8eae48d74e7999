"""The router: it picks an agent or a plan for a request, says why, and runs it. Get it from a `Catalog`."""
