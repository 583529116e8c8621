"""The Gibbs step, which changes one link at a time."""
