"""The compiled sampler. Start at `run`, or read `ddcrp.textbook` for the same step in plain NumPy.

Customers are numbered in the sampler's order here, which is time order if the prior is sequential.
"""
