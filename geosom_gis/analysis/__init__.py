"""One run, and its result."""
