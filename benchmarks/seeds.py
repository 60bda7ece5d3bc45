"""Grades every known right answer and every catalogued mistake under many course seeds."""

import argparse
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from classroom import heading, row

from autograder.judging.judge import Judge
from autograder.judging.pool import cores
from autograder.judging.source import BUNDLED, find_source, sources_in
from autograder.reading.submission import Cell, Submission


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(sources_in(BUNDLED)), metavar="A")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--jobs", type=int, default=cores())
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    seeds, faults = range(options.first, options.first + options.seeds), []
    heading(
        "Assignment", "Seeds", "Right verdicts", "Lost a point", "Mistakes", "Full marks", "Time"
    )
    for name in options.names:
        started, counts = time.perf_counter(), Counter[str]()
        shares = [seeds[i :: options.jobs] for i in range(options.jobs)]
        with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
            for found, texts in pool.map(_try, [name] * len(shares), shares):
                counts += found
                faults += texts
        figures = (f"{counts[key]:,}" for key in ("right", "false fail", "wrong", "false pass"))
        row(f"`{name}`", len(seeds), *figures, f"{time.perf_counter() - started:.0f} s")
    sys.exit("\n".join(faults) or None)


def _try(name: str, seeds: range) -> tuple[Counter[str], list[str]]:
    counts, faults = Counter[str](), []
    with Judge(find_source(name)) as judge:
        assignment = judge.assignment
        lesson = assignment.lesson
        # The reference on everything, then each other answer on its own function.
        trials = [("right", "the reference", "", None)]
        trials += [("right", a.name, a.code, [a.exercise]) for a in assignment.answers]
        trials += [("wrong", m.name, m.code, [m.exercise]) for m in assignment.mistakes]
        for seed in seeds:
            judge.use_seed(seed)
            for kind, label, code, only in trials:
                work = Submission("", (Cell("code", lesson.reference), Cell("code", code)))
                result = judge.grade("", work, only=only, explain=False)
                for exercise, verdict in result.exercises.items():
                    counts[kind] += 1
                    if (verdict.status == "passed") != (kind == "right"):
                        counts["false fail" if kind == "right" else "false pass"] += 1
                        faults.append(f"seed {seed}: {label}: {verdict.text(exercise)}")
    return counts, faults


if __name__ == "__main__":
    main()
