"""The application: stages, store, settings, Dagster definitions, CLI, MCP and pages."""

import os

__version__ = "0.3.0"

# One person's years fit in memory, and the streaming engine takes longer to start on each query.
os.environ.setdefault("POLARS_ENGINE_AFFINITY", "in-memory")
