"""Does distance help? Priors are compared with the CRP on how well they predict the same hidden rows."""

from ddcrp.heldout.comparison import Comparison
from ddcrp.heldout.folds import compare, compare_steps

__all__ = ["Comparison", "compare", "compare_steps"]
