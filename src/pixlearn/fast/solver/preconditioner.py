"""Preconditioners, which give each direction a learning rate of its own.

The objective is steep in some directions and nearly flat in others. Newton's method evens that
out by multiplying the gradient by H⁻¹, the inverse of the Hessian. With h for the curvature of the
loss between the true class y of an example x and a rival c, and e for a unit vector,

    H ≈ mean over examples of Σ_c h (e_c − e_y)(e_c − e_y)ᵀ ⊗ x xᵀ + 2 reg I

With few weights, that is inverted as it is. With many, all classes share mean(h x xᵀ) + 2 reg I.
Scaled to a unit diagonal, it has K largest eigenvalues λ with eigenvectors V, and

    H⁻¹ ≈ I / λ_K + V diag(1 / λ − 1 / λ_K) Vᵀ

The form is that of Frangella, Tropp and Udell (2023), "Randomized Nyström preconditioning".
"""

import numpy as np

from pixlearn.fast.chunks import chunks
from pixlearn.fast.moments import mean_and_variance
from pixlearn.fast.pca import principal_components
from pixlearn.fast.solver.problem import Problem

SAMPLE_VALUES = 2**21


def sample_size(width: int, rank: int) -> int:
    """How many rows of `width` values are enough to find `rank` eigenvectors from."""
    return max(10 * rank, SAMPLE_VALUES // max(width, 100))


class LowRankPreconditioner:
    """Multiplies a gradient by H⁻¹, for (N, D) `rows` with (N,) `curvatures` h. K is `rank`.

    Attributes:
        condition: At most how many times too short the steps are, if the penalty alone curves
            the objective in some direction.
    """

    def __init__(
        self, rows: np.ndarray, curvatures: np.ndarray, problem: Problem, rank: int, seed: int
    ) -> None:
        (count, width), reg, dtype = rows.shape, problem.reg, problem.dtype
        self._curvature = float(curvatures.mean())
        shares = curvatures / curvatures.sum()
        self._mean, variance = mean_and_variance(rows, shares)
        diagonal = self._curvature * variance + 2 * reg
        scale = _root(diagonal)

        rng = np.random.default_rng(seed)
        if count > sample_size(width, rank):
            rows = rows[rng.choice(count, sample_size(width, rank), p=shares)]
            curvatures = np.full(len(rows), self._curvature)
        sample = (rows - self._mean.astype(dtype)).astype(dtype, copy=False)
        sample /= scale.astype(dtype)
        sample *= np.sqrt(curvatures[:, None], dtype=dtype)
        # The rest of the unit diagonal is the penalty, and any rare rows that the sample missed.
        rest = np.maximum(0, 1 - np.mean(sample**2, axis=0))
        values, vectors = principal_components(sample, rank, diagonal=rest, seed=rng)
        values = np.maximum(values, 1000 * np.finfo(dtype).eps * values[0])  # less is rounding

        self._per_feature = (1 / scale**2 / values[-1]).astype(dtype)
        self._per_vector = (1 / values - 1 / values[-1]).astype(dtype)
        self._vectors = (vectors / scale).astype(dtype)
        self.condition = max(1, values[-1]) * diagonal.max() / (2 * reg) if reg else np.inf

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        """H⁻¹ times each row of a (C, D + 1) gradient, whose last column is for the bias."""
        bias, mean = gradient[:, -1], self._mean.astype(gradient.dtype)
        weights = gradient[:, :-1] - np.outer(bias, mean)
        along = weights.astype(self._vectors.dtype, copy=False) @ self._vectors.T * self._per_vector
        weights = weights * self._per_feature + along @ self._vectors
        return np.column_stack([weights, bias / self._curvature - weights @ mean])


class FullPreconditioner:
    """Multiplies a gradient by H⁻¹, for (N, C) `curvatures` h."""

    def __init__(self, problem: Problem, curvatures: np.ndarray) -> None:
        classes, size = problem.classes, problem.width + 1
        hessian = np.zeros((classes, size, classes, size))
        for true in range(classes):
            members = np.flatnonzero(problem.targets == true)
            for batch in (members[chunk] for chunk in chunks(len(members), SAMPLE_VALUES // size)):
                rows = np.column_stack([problem.inputs(batch), np.ones(len(batch))])
                for rival in set(range(classes)) - {true}:
                    block = rows.T * curvatures[batch, rival] @ rows / problem.count
                    hessian[[true, rival], :, [true, rival]] += block
                    hessian[[true, rival], :, [rival, true]] -= block
        ridge = np.tile([2 * problem.reg] * problem.width + [0], classes)
        hessian = hessian.reshape(len(ridge), -1) + np.diag(ridge)
        scale = _root(hessian.diagonal())
        scales = np.outer(scale, scale)
        self._inverse = np.linalg.inv(hessian / scales + 1e-11 * np.eye(len(scale))) / scales

    def __call__(self, gradient: np.ndarray) -> np.ndarray:
        """H⁻¹ times a (C, D + 1) gradient."""
        # Adding the same to every class changes no loss, so H⁻¹ would only magnify rounding there.
        result = self._inverse @ (gradient - gradient.mean(axis=0)).ravel()
        result = result.reshape(gradient.shape)
        return result - result.mean(axis=0)


def _root(diagonal: np.ndarray) -> np.ndarray:
    """The scale of each weight. One that changes nothing gets an infinite scale, and stays put."""
    return np.sqrt(np.where(diagonal > 0, diagonal, np.inf))
