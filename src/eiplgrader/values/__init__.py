"""Test cases, the type model and comparison: pure functions on plain data."""
