"""Markov chain Monte Carlo over links."""
