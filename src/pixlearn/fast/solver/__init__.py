"""The default solver of the linear classifier, which needs no learning rate.

A few epochs of SAGA get near the minimum, and on large, well-behaved data near enough. Otherwise
L-BFGS finishes the job. It runs in rounds, each with a preconditioner made for the point where it
starts, until a whole round gains less than the tolerance.
"""

import warnings
from collections.abc import Iterator
from itertools import islice

import numpy as np

from pixlearn.fast.solver.hinge import SmoothedHinge
from pixlearn.fast.solver.lbfgs import Preconditioner, lbfgs
from pixlearn.fast.solver.preconditioner import FullPreconditioner, LowRankPreconditioner
from pixlearn.fast.solver.problem import Problem
from pixlearn.fast.solver.saga import saga
from pixlearn.losses import hinge_loss
from pixlearn.optimize import minibatches

__all__ = ["Problem", "minimize"]

MANY = 20_000  # with fewer examples, SAGA takes too few steps to judge its own progress
ROUNDS = 100
PATIENCE = 5  # a round ends early when this many steps together gain too little


def minimize(
    problem: Problem, epochs: int | None, batch_size: int, seed: int
) -> Iterator[tuple[np.ndarray, float]]:
    """Yield the (C, D + 1) parameters after each step, and the objective before it.

    If `epochs` is given, SAGA takes that many and L-BFGS is left out.
    """
    passes, slack = (8, 50) if problem.loss is hinge_loss else (2, 3)
    batches = minibatches(problem.count, batch_size=batch_size, epochs=epochs or passes, seed=seed)
    params, gap = yield from saga(problem, batches, seed)
    # As a share of the objective. Each digit costs several passes, so large data gets fewer.
    tolerance = np.clip(1e-12 * problem.rows.size * problem.classes, 1e-6, 1e-3)
    is_near = problem.count >= MANY and gap < slack * tolerance  # the estimate is usually too high
    if epochs is None and not is_near:
        yield from _finish(problem, params.astype(float), tolerance, seed)


def _finish(
    problem: Problem, params: np.ndarray, tolerance: float, seed: int
) -> Iterator[tuple[np.ndarray, float]]:
    """Run rounds of L-BFGS. For the hinge, sharpen the corners whenever a round gains little."""
    hinge = SmoothedHinge() if problem.loss is hinge_loss else None
    loss = hinge or problem.loss
    if not hinge:  # more digits are cheap, and an outlier can hide a slope behind a long plateau
        tolerance = 1e-14 if problem.is_narrow else max(1e-8, 1000 * tolerance**2)

    scores = problem.scores(params)
    if problem.value(params, scores) > problem.value(0 * params, 0 * scores):
        params, scores = 0 * params, 0 * scores  # outliers have misled SAGA
    value = problem.value(params, scores)
    rank = int(np.clip(scores.size / 1000, 32, 128))  # so that it costs a few passes
    for _ in range(ROUNDS):
        enough = tolerance * (value + 0.001)
        smoothing_error = problem.value(params, scores, loss) - value
        precondition = _preconditioner(problem, scores, hinge, enough, rank, seed)
        steps = lbfgs(problem, loss, params, scores, precondition)
        values = [value + smoothing_error]
        for params, scores, smooth_value in islice(steps, 15 if problem.is_narrow else 100):
            yield params, value
            value = problem.value(params, scores) if hinge else smooth_value
            values.append(smooth_value)
            gain = values[-PATIENCE - 1] - values[-1] if len(values) > PATIENCE else np.inf
            if gain < enough + smoothing_error / 100:
                break
        else:  # the round was too short, so the preconditioner needs more directions
            rank = min(2 * rank, 512)
        if values[0] - values[-1] < enough + smoothing_error / 10:
            if not hinge or values[-1] - value < 10 * enough:
                return
            hinge.width /= 4
    warnings.warn("training stopped short of the minimum; a larger reg would help", stacklevel=2)


def _preconditioner(
    problem: Problem,
    scores: np.ndarray,
    hinge: SmoothedHinge | None,
    enough: float,
    rank: int,
    seed: int,
) -> Preconditioner:
    """Weigh each example by the curvature of its loss, so that a settled outlier counts little."""
    if hinge:
        curvatures = hinge.curvatures(scores, problem.targets)
    else:  # a rival's probability is a bound on its curvature
        curvatures = np.maximum(0, problem.count * problem.loss(scores, problem.targets)[1])
        curvatures[curvatures < min(curvatures.max() / 100, problem.count * enough)] = 0
    if problem.is_narrow:
        return FullPreconditioner(problem, curvatures)
    per_example = curvatures.sum(axis=1) / (problem.classes - 1) + 1e-300
    return LowRankPreconditioner(problem.rows, per_example, problem, rank, seed)
