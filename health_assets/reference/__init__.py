"""The import of health-agent-infra's state.db, which is only ever read."""
