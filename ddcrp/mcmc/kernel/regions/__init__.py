"""The region-level sampler.

What shares parameters here is a region, so the chain's `Tables` hold the regions: their labels, statistics
and scores. The tables themselves follow from the links, and only their number in each region matters.
"""
