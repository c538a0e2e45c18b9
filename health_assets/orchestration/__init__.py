"""The stage list as Dagster assets, with their checks, their job and their run history."""
