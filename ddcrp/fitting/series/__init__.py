"""The choice of a model for rows in time order. `docs/series.md` gives the rules and their reasons."""
