"""intervals.icu: its API and its two CSV files."""
