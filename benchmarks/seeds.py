"""Grades every known right answer and every catalogued mistake under many course seeds."""

import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from classroom import heading, row

from autograder.assignment.assignment import Assignment
from autograder.assignment.source import BUNDLED, find_source, sources_in
from autograder.judge.case_cache import CaseCache
from autograder.kit.checking.generate import derive
from autograder.kit.checking.run_exercise import Examination
from autograder.kit.checking.run_experiment import run_experiment
from autograder.kit.running.runner import LocalRunner, quietly, reseed
from autograder.parallel import cores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(sources_in(BUNDLED)), metavar="A")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--jobs", type=int, default=cores())
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    seeds, faults = range(options.first, options.first + options.seeds), 0
    heading(
        "Assignment", "Seeds", "Right verdicts", "Lost a point", "Mistakes", "Full marks", "Time"
    )
    for name in options.names:
        started = time.perf_counter()
        shares = [seeds[i :: options.jobs] for i in range(options.jobs)]
        with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
            counts = sum(pool.map(_try, [name] * len(shares), shares), Counter[str]())
        faults += counts["false fail"] + counts["false pass"]
        figures = (f"{counts[key]:,}" for key in ("right", "false fail", "wrong", "false pass"))
        row(f"`{name}`", len(seeds), *figures, f"{time.perf_counter() - started:.0f} s")
    sys.exit(bool(faults))


def _try(name: str, seeds: range) -> Counter[str]:
    """The judge's rules and cases, but in this process: a sandbox each would take hours."""
    assignment = Assignment(find_source(name))
    lesson, counts = assignment.lesson, Counter[str]()

    def runner(code: str) -> LocalRunner:
        names = {"__name__": "__main__"}
        exec(f"{lesson.reference}\n{code}", names)
        return LocalRunner(names, lesson.given, lesson.functions)

    # The reference meets every function and experiment, and each other answer its own function.
    trials = [("right", "the reference", runner(""), exercise) for exercise in assignment.exercises]
    for kind, attempts in (("right", assignment.answers), ("wrong", assignment.mistakes)):
        trials += [(kind, a.function.__name__, runner(a.code), a.exercise) for a in attempts]
    for seed in seeds:
        cases = CaseCache(assignment, seed)
        for kind, label, student, exercise in trials:
            rules, key = assignment.exercises[exercise], cases[exercise]
            reseed(derive(seed, exercise, label))
            with quietly():
                if exercise in lesson.functions:
                    verdict = Examination(student, exercise, rules, key).verdict(explain=False)
                else:
                    verdict = run_experiment(student, exercise, rules, key)
            counts[kind] += 1
            if (verdict.status == "passed") != (kind == "right"):
                counts["false fail" if kind == "right" else "false pass"] += 1
                print(f"seed {seed}: {label}: {verdict.text(exercise)}", file=sys.stderr)
    return counts


if __name__ == "__main__":
    main()
