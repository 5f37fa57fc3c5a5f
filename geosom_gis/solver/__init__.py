"""From a prepared problem to label arrays."""
