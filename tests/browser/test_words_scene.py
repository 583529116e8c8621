import math

import pytest

from ddcrp import datasets


def test_the_log_likelihoods_match_the_key(app):
    app.open("words")
    assert (app.number("log p, decay"), app.number("log p, CRP")) == (-19656.76, -19807.27)
    assert app.marks("gains", "now")["y"] == pytest.approx([19807.27 - 19656.76], abs=0.01)
    assert app.set("decay", "logistic").number("log p, decay") == -19704.02
    app.set("best", False)
    assert (app.number("log p, decay"), app.number("log p, CRP")) == (-19921.30, -22259.70)
    assert app.set("decay", "exponential").number("log p, decay") == -19774.97


def test_choosing_a_word_shows_where_it_came_from(app):
    speech, i = datasets.speech(), 139
    app.open("words", best=0).tap("passage", ("words", i - 120))
    assert f"“{speech.words[i]}”" in app.text("[data-panel=origins] h2")
    uses = [math.exp((j - i) / 30) for j in reversed(range(i)) if speech.words[j] == speech.words[i]]
    sources = [100 * speech.base[speech.words[i]], *uses]
    assert uses
    assert app.marks("origins", "decay")["x1"] == pytest.approx([w / sum(sources) for w in sources])
    total = 100 + sum(math.exp(-d / 30) for d in range(1, i + 1))
    assert float(app.slot("chance")) == pytest.approx(sum(sources) / total, rel=5e-3)

    app.canvas("passage").blur()
    app.canvas("passage").focus()
    assert app.press("ArrowRight", "Enter").value("word") == "122"


def test_shuffling_undoes_the_gain_and_leaves_the_crp_alone(app):
    assert "Right: Decay" in app.open("words").answer("Decay")
    app.click("Show me")
    assert app.readout("log p, CRP") == "−19,807 → −19,807"
    assert app.readout("Log ratio") == "151 → −64"
    assert app.text("[data-panel=spoken] h2") == "Before: as spoken"
    assert app.text("[data-panel=passage] h2") == "After: shuffled"
    assert app.marks("gains", "then")["y"] == pytest.approx([150.51], abs=0.01)
    assert app.set("shuffled", False).readout("Log ratio") == "150.51"
