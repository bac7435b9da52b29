"""One record per metric, by family."""
