"""Same-run ratios. `make bench` prints them all; `make bench ARGS="coach router"` only some."""
