"""Exact answers for up to ten customers, by listing every partition."""
