"""A session as steps with targets. Only `frame` imports Polars."""
