"""Data in its natural picture: a series, a scatter, a map, a network or documents."""
