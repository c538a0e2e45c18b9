"""Contracts for what people and agents submit, and the data-quality suites."""
