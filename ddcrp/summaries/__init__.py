"""Summaries of many partitions of the same customers.

``labels`` is (S, N), one partition a row; more leading axes, such as chains, are flattened.
``weights`` is (S,), need not sum to 1, and is equal by default.
"""

from ddcrp.summaries.comparison import adjusted_rand_index, confidence, variation_of_information
from ddcrp.summaries.estimate import point_estimate
from ddcrp.summaries.pairwise import MAX_COCLUSTERING, coclustering

__all__ = [
    "MAX_COCLUSTERING",
    "adjusted_rand_index",
    "coclustering",
    "confidence",
    "point_estimate",
    "variation_of_information",
]
