"""What the home holds, under the keys that health-agent-infra gave it."""
