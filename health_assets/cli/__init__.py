"""The `hai` command."""
