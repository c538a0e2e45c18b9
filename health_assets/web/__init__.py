"""What `hai ui` serves on loopback: our pages, and Dagster's UI and GraphQL."""
