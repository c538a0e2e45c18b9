"""Garmin: Connect, the account export and its other files."""
