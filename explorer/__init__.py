"""The ddCRP Explorer app."""
