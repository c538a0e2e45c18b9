"""One day's decision as typed records, and what follows from it. Nothing here imports Polars."""
