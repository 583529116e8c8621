"""Moves that change α and the parameter of the decay."""
