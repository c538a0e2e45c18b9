"""The application: stages, store, settings, Dagster definitions, CLI, MCP and pages."""

__version__ = "0.1.0"
