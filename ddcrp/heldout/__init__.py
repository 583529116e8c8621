"""Does distance help? Priors are compared with the CRP on how well they predict the same hidden rows."""

from ddcrp.heldout.comparison import Comparison
from ddcrp.heldout.folds import compare

__all__ = ["Comparison", "compare"]
