"""The compiled sampler: one kernel for every family and every prior."""
