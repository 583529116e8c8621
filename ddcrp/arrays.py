"""Names for the kinds of array that the library passes around."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]

# Compiled state must know which of its arrays have two dimensions.
FloatRows = Annotated[Floats, "two dimensions"]
LongRows = Annotated[Longs, "two dimensions"]
