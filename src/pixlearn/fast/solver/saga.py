"""Preconditioned SAGA: minibatch steps with most of their noise taken out.

A table holds each example's gradient from when it was last seen. That costs only C numbers, since
the gradient is the slopes of its C scores times the example. A step on the batch B follows

    mean(table) + θ mean over B of (new gradient − its entry in the table)

The first term is steady but old, and the second is fresh but noisy. SAGA has θ = 1.

Defazio, Bach and Lacoste-Julien (2014), "SAGA: a fast incremental gradient method with support
for non-strongly convex composite objectives".
"""

import math
from collections.abc import Generator

import numpy as np

from pixlearn.fast.halves import on_two_cores
from pixlearn.fast.solver.preconditioner import LowRankPreconditioner, sample_size
from pixlearn.fast.solver.problem import Problem
from pixlearn.losses import softmax_loss

RANK = 32  # of the preconditioner
THETA = 0.75
NOISE_PER_EPOCH = 0.018  # a longer run can afford more gradient noise, having longer to settle


def saga(
    problem: Problem, batches: list[np.ndarray], seed: int
) -> Generator[tuple[np.ndarray, float], None, tuple[np.ndarray, float]]:
    """Yield the parameters after each batch's step, and its objective before the step.

    Returns:
        The last parameters, and a cautious estimate of how far their objective is above the
        minimum, as a share of it. The table gives that without another pass over the rows.
    """
    count, classes, dtype = problem.count, problem.classes, problem.dtype
    epochs = sum(map(len, batches)) // count
    per_epoch = len(batches) // epochs
    smooth = problem.loss is softmax_loss
    curvature = 1 / classes if smooth else classes / 2  # at the start, when all scores are 0
    chosen = np.random.default_rng(seed).permutation(count)[: sample_size(problem.width, RANK)]
    sample = problem.inputs(chosen)
    precondition = LowRankPreconditioner(
        sample, np.full(len(sample), curvature), problem, RANK, seed
    )

    # Without noise the best step size would be 1. The noise grows with the mean of h xᵀH⁻¹x.
    extended = np.column_stack([sample, np.ones(len(sample), dtype)])[:256]
    leverage = curvature * np.vdot(extended, precondition(extended)) / len(extended)
    noise = float(leverage) * (per_epoch - 1) / count
    momentum, decay = (0.5, 1) if epochs <= 4 else (0.9, 2)
    allowed = (1 - momentum) * min(0.5, NOISE_PER_EPOCH * epochs * (1 if smooth else 2))
    step_size = 1 / (1 + noise / allowed)

    params, velocity, table_mean = np.zeros((3, classes, problem.width + 1), dtype)
    table, ridge = np.zeros((count, classes), dtype), np.full_like(params, 2 * problem.reg)
    ridge[:, -1] = 0

    @on_two_cores
    def visit(params: np.ndarray, batch: np.ndarray) -> tuple[float, np.ndarray]:
        """The batch's loss, and its mean of (new gradient − entry in the table)."""
        inputs = problem.inputs(batch)
        scores = inputs @ params[:, :-1].T + params[:, -1]
        loss, score_grad = problem.loss(scores, problem.targets[batch])
        slopes = score_grad - table[batch] / len(batch)
        if remember:
            table[batch] = len(batch) * score_grad
        return loss, np.column_stack([slopes.T @ inputs, slopes.sum(axis=0)])

    for step, batch in enumerate(batches):
        # The hinge's slope jumps, so old ones say little, and only the last epoch's are kept.
        remember = smooth or step >= len(batches) - per_epoch
        loss, gradient = visit(params, batch)
        share = len(batch) / count
        if remember:
            table_mean += share * gradient
        if smooth and step >= per_epoch:  # the table is full
            gradient = table_mean + THETA * (1 - share) * gradient
        loss += problem.penalty(params)
        gradient += ridge * params

        direction = precondition(gradient)
        # The curvature is known only nearby, so clip the step to move the scores by about 1.
        reach = step_size * math.sqrt(abs(np.vdot(gradient, direction)) / curvature)
        size = step_size * (1 - step / len(batches)) ** decay / max(1, reach)
        velocity = momentum * velocity - size * direction
        params = params + velocity
        yield params, loss

    gradient = table_mean + ridge * params
    gap = precondition.condition * np.vdot(gradient, precondition(gradient)) / 2
    return params, float(gap) / max(loss, 1e-30)
