"""Checks what a scene says. Each sentence must fit one known form, and that form's claim must hold."""

import itertools
import re

import pytest

from explorer.session.visit import Visit

LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")


def show(scene, **wanted):
    settings = scene.Settings(**wanted)
    assert not settings.refused
    return scene.view(settings, Visit(patient=True))


def grid(**values):
    return [dict(zip(values, chosen, strict=True)) for chosen in itertools.product(*values.values())]


def value(written):
    return float(written.replace(",", "").replace("×10", "e").translate(LOWERED))


def near(written, truth):
    """Whether `written` is `truth` to three significant digits."""
    return value(written) == pytest.approx(truth, rel=0.00501, abs=1e-13)


def readout(view, label):
    return next(readout.value for readout in view.readouts if readout.label == label)


class Claims:
    """In a form, each `{}` stands for any words, which are passed to its test."""

    def __init__(self):
        self.offered, self.met = set(), set()

    def check(self, said, forms, context):
        patterns = {form: re.escape(form).replace(r"\{\}", "(.+?)") for form in forms}
        fits = {form: found for form in forms if (found := re.fullmatch(patterns[form], said))}
        assert len(fits) == 1, f"{said!r} fits {list(fits)} at {context}"
        ((form, found),) = fits.items()
        assert forms[form](*found.groups()), f"{said!r} is false at {context}"
        self.offered |= forms.keys()
        self.met.add(form)

    @property
    def unmet(self):
        """The forms that the sweep never reached, and so has not checked."""
        return self.offered - self.met
