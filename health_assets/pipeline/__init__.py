"""The stage list, and the two ways to run it: the refresh loop and Dagster."""
