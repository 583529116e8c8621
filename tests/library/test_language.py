import numpy as np
import pandas as pd
import pytest

import ddcrp
from ddcrp import Prior, datasets
from ddcrp.decays import Constant, Exponential, Logistic, Window
from ddcrp.distances import Time
from ddcrp.language import Text
from tests.reference import links

WORDS = ["to", "be", "or", "be", "to", "be"]
BASE = {"to": 0.3, "be": 0.1, "or": 0.2, "not": 0.4}


def brute_joint(times, decay):
    """p(links, words): every table holds one word, drawn from the base."""
    joint = {}
    for vector, probability in links.link_law(links.time_weights(times, decay), 0.7).items():
        served = set(zip(links.tables(vector), WORDS, strict=True))
        if len(served) == len(dict(served)):
            joint[vector] = probability * np.prod([BASE[word] for _, word in served])
    return joint


@pytest.mark.parametrize(
    "decay", [Constant(), Exponential(2), Window(2.5), Logistic(2), lambda d: 1 / (1 + d)]
)
def test_both_forms_equal_brute_force(decay):
    times = [4, 0, 2.5, 1, 1, 7]
    found = ddcrp.language_log_likelihood(Prior(Time(times), decay, 0.7), WORDS, pd.Series(BASE))
    assert found == pytest.approx(np.log(sum(brute_joint(times, decay).values())))

    text, joint = Text(WORDS, BASE), brute_joint(range(6), decay)
    assert text.log_likelihood(decay, 0.7) == pytest.approx(np.log(sum(joint.values())))
    last_link = np.bincount([vector[5] for vector in joint], list(joint.values()))
    assert text.link_probabilities(decay, 0.7, 5) == pytest.approx(last_link / last_link.sum())


@pytest.mark.parametrize(
    ("decay", "at_100", "at_best"),
    [
        (Constant(), -22259.7021, -19807.27),
        (Exponential(30), -19774.9662, -19656.76),
        (Logistic(30), -19921.3016, -19704.02),
    ],
)
def test_the_speech(decay, at_100, at_best):
    speech = datasets.speech()
    text = Text(speech.words, speech.base)
    prior = Prior(Time(range(text.n)), decay, 100)
    assert ddcrp.language_log_likelihood(prior, speech.words, speech.base) == pytest.approx(at_100, abs=5e-5)
    assert text.log_likelihood(decay, 100) == pytest.approx(at_100, abs=5e-5)
    assert text.log_likelihood(decay, text.best_alpha(decay)) == pytest.approx(at_best, abs=5e-3)


def test_a_curve_uses_the_given_alpha_or_the_best():
    text = Text(WORDS, BASE)
    fixed = text.curve(Exponential(1), [0.5, 3], alpha=0.01)
    assert fixed.tolist() == [text.log_likelihood(Exponential(scale), 0.01) for scale in (0.5, 3)]
    assert (text.curve(Exponential(1), [0.5, 3]) > fixed + 1).all()


def test_one_word_comes_from_the_base():
    assert Text(["or"], BASE).log_likelihood(Window(3), 2) == pytest.approx(np.log(0.2))


@pytest.mark.parametrize(
    ("prior", "words", "base", "error", "message"),
    [
        (Prior(Time([0, 1], False), Constant(), 1), ["to", "be"], BASE, ValueError, "must be sequential"),
        (Prior.crp(2, 1), ["to", "sleep"], BASE, ValueError, "gives none to 'sleep'"),
        (Prior.crp(2, 1), ["to"], BASE, ValueError, "words has 1 rows"),
        (Prior.crp(2, 1), [], BASE, ValueError, "words is empty"),
        (Prior.crp(2, 1), "to be", BASE, TypeError, "sequence of words"),
        (Prior.crp(2, 1), ["to", "be"], {"to": 3, "be": 1}, ValueError, "they sum to 4"),
        (Prior.crp(2, 1), ["to", "be"], [0.5, 0.5], TypeError, "base must map"),
    ],
)
def test_bad_input_is_named(prior, words, base, error, message):
    with pytest.raises(error, match=message):
        ddcrp.language_log_likelihood(prior, words, base)


@pytest.mark.parametrize("decay", [Constant(), Exponential(2), Window(2.5), lambda d: 1 / (1 + d)])
def test_the_terms_of_each_prediction_equal_brute_force(decay):
    weights = links.time_weights(range(6), decay)
    found = [Text(WORDS, BASE).prediction(decay, 0.7, i) for i in range(6)]
    for word, row, (fresh, copies, total, probability) in zip(WORDS, weights, found, strict=True):
        assert fresh == pytest.approx(0.7 * BASE[word])
        assert (copies, total) == pytest.approx((row[np.array(WORDS) == word].sum(), row.sum()))
        assert probability == pytest.approx((fresh + copies) / (0.7 + total))
    assert np.prod([each.probability for each in found]) == pytest.approx(
        sum(brute_joint(range(6), decay).values())
    )
