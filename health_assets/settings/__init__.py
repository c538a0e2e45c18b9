"""thresholds.toml: the joined model, loading it, and editing it."""
