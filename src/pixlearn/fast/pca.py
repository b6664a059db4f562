"""Principal component analysis (PCA) by randomised subspace iteration.

The principal components of centred rows X are the eigenvectors of their covariance C = XᵀX / N.
Multiplying by C turns any vectors towards the leading ones, so from random vectors Q, repeat

    Q ← orthonormalise(C Q)

and then diagonalise the small matrix Qᵀ C Q. The D × D matrix C is never formed.

Halko, Martinsson and Tropp (2011), "Finding structure with randomness", algorithm 4.4.
"""

import numpy as np


def principal_components(
    centered: np.ndarray,
    count: int,
    *,
    iterations: int = 2,
    diagonal: np.ndarray | None = None,
    seed: int | np.random.Generator = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """Estimate the `count` directions in which (N, D) centred rows of floats vary most.

    Args:
        centered: (N, D) float32 or float64 rows, whose mean has been subtracted.
        count: How many directions to find. K is the smaller of this and D.
        iterations: More of them give better directions. At least 1.
        diagonal: (D,) values to add to the diagonal of the covariance.
        seed: Decides the starting vectors.

    Returns:
        (K,) variances, largest first, and their (K, D) orthonormal directions.

    >>> variances, directions = principal_components(np.array([[3.0, 4.0], [-3.0, -4.0]]), 1)
    >>> variances.round(6), np.abs(directions).round(6)
    (array([25.]), array([[0.6, 0.8]]))
    """
    width = centered.shape[1]
    basis = np.random.default_rng(seed).standard_normal((width, min(width, count)), centered.dtype)
    for _ in range(iterations):
        basis = np.linalg.qr(times_covariance(centered, basis, diagonal)).Q
    variances, rotation = np.linalg.eigh(basis.T @ times_covariance(centered, basis, diagonal))
    return variances[::-1], rotation.T[::-1] @ basis.T


def times_covariance(
    centered: np.ndarray, vectors: np.ndarray, diagonal: np.ndarray | None = None
) -> np.ndarray:
    """Return C times (D, K) `vectors`, with any `diagonal` added to C."""
    product = centered.T @ (centered @ vectors) / len(centered)
    return product if diagonal is None else product + diagonal[:, None] * vectors
