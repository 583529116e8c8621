"""Support that is not about the model: Numba, threads and argument checks."""
