"""Conjugate likelihoods: what the customers at one table have in common."""

from ddcrp.likelihoods import migration  # noqa: F401
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.bernoulli import Bernoulli
from ddcrp.likelihoods.bound import Bound
from ddcrp.likelihoods.categorical import Categorical
from ddcrp.likelihoods.covariates import season
from ddcrp.likelihoods.diagonal import DiagonalGaussian
from ddcrp.likelihoods.gaussian import Gaussian
from ddcrp.likelihoods.known_variance import GaussianKnownVariance
from ddcrp.likelihoods.multinomial import Multinomial
from ddcrp.likelihoods.negative_binomial import NegativeBinomial
from ddcrp.likelihoods.noise import noise_scale
from ddcrp.likelihoods.poisson import Poisson
from ddcrp.likelihoods.regression import Regression
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating

__all__ = [
    "Bernoulli",
    "Bound",
    "Categorical",
    "DiagonalGaussian",
    "Fitted",
    "Gaussian",
    "GaussianKnownVariance",
    "Likelihood",
    "Multinomial",
    "NegativeBinomial",
    "Poisson",
    "Regression",
    "Replicate",
    "Seating",
    "noise_scale",
    "season",
]
