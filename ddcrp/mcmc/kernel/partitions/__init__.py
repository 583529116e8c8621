"""Moves that change the partition of a sequential prior directly, with its links summed out."""
