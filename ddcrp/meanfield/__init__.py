"""Mean-field variational inference for sequential priors, at a cost linear in the number of weights."""
