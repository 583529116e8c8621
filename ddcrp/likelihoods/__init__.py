"""Conjugate likelihoods: what the customers at one table have in common."""

from ddcrp.likelihoods import migration  # noqa: F401
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.bernoulli import Bernoulli
from ddcrp.likelihoods.bound import Bound
from ddcrp.likelihoods.diagonal import DiagonalGaussian
from ddcrp.likelihoods.gaussian import Gaussian
from ddcrp.likelihoods.known_variance import GaussianKnownVariance
from ddcrp.likelihoods.multinomial import Multinomial
from ddcrp.likelihoods.poisson import Poisson

__all__ = [
    "Bernoulli",
    "Bound",
    "DiagonalGaussian",
    "Gaussian",
    "GaussianKnownVariance",
    "Likelihood",
    "Multinomial",
    "Poisson",
]
