"""Oura: its API, its trends CSV and its account export."""
