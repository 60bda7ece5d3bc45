"""Runs one experiment on the student's functions, and gives the verdict with its plot."""

import inspect

import numpy as np

from ..plots import to_text
from ..running.runner import Runner
from ..verdict import Verdict
from .answer_key import Case
from .comparing import conformed, finite, rebuilt
from .complaints import Complaint, Kind, require, require_returned
from .format_call import example
from .rules import Experiment
from .run_exercise import STATUS

ADVICE = "It runs on your own functions, so make their checks pass first."


def run_experiment(runner: Runner, name: str, experiment: Experiment, case: Case) -> Verdict:
    """The case holds the data, and the reference's result, which gives the shapes to expect."""
    (data,), points, figure = case.args, experiment.points, ""
    outcome = runner.experiment(name, data)
    try:
        require_returned(name, outcome)
        found = [leaf.astype(float) for leaf in conformed(outcome.value, case.expected)]
        result = rebuilt(found, case.expected)
        with np.errstate(all="ignore"):
            require(finite(found), "Its results hold `nan` or `inf`.")
            figure = to_text(experiment.plot(result, data))
            experiment.shows(result, data)
    except Complaint as complaint:
        status, text = STATUS.get(complaint.kind, "failed"), complaint.text
        if complaint.kind in (Kind.TYPE, Kind.SHAPE):
            text = "One of your functions gave it a result of the wrong type or shape."
        shown = example(name, None, outcome) if outcome.status == "raised" else ""
        hint = text if status == "missing" else f"{text} {ADVICE}"
        return Verdict(status, 0, points, None, hint, shown, text, figure)
    moral = " ".join((inspect.getdoc(experiment.shows) or "").split())
    return Verdict("passed", points, points, hint=moral, figure=figure)
