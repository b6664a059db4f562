"""The objective of a linear classifier, in the form that the solvers need.

With parameters P = [W | b] of shape (C, D + 1), and scores S = X Wᵀ + b,

    f(P) = loss(S) + reg ‖W‖²        ∇f(P) = [Gᵀ X + 2 reg W | Σ G],  where G = ∂loss/∂S.
"""

from collections.abc import Callable

import numpy as np

from pixlearn._support.threads import in_threads
from pixlearn.fast.chunks import CACHE_VALUES, chunks

type Loss = Callable[[np.ndarray, np.ndarray], tuple[float, np.ndarray]]

SMALL = 2**20  # with fewer values than this, there is time for float64
MEDIUM = 2**24  # with fewer than this, there is room for a centred copy
NARROW = 1000  # with no more weights than this, there is time to invert the Hessian


class Problem:
    """(N, D) rows of any dtype, measured from `center`, with their targets, loss and penalty."""

    def __init__(
        self, rows: np.ndarray, targets: np.ndarray, center: np.ndarray, loss: Loss, reg: float
    ) -> None:
        self.targets, self.loss, self.reg = targets, loss, reg
        self.count, self.width, self.classes = *rows.shape, int(targets.max()) + 1
        spread = np.abs(rows[:: self.count // 64 + 1] - center).max()
        self.is_narrow = self.classes * self.width <= NARROW
        quick = rows.size > SMALL and not self.is_narrow and 1e-9 < spread < 1e9
        self.dtype: np.dtype = np.dtype(np.float32 if quick else np.float64)
        self.rows, self._center = rows, center.astype(np.result_type(rows, self.dtype))
        # A chunk fits in the cache, and a thread takes a part, which is a list of chunks.
        pieces = chunks(self.count, max(64, CACHE_VALUES // self.width))
        self._parts = [pieces[part] for part in chunks(len(pieces), max(4, len(pieces) // 8 + 1))]
        self._is_centered = False
        if rows.size < MEDIUM:
            self.rows, self._is_centered = self.inputs(slice(None)), True

    def inputs(self, batch: np.ndarray | slice) -> np.ndarray:
        """Some of the rows, centred and as floats."""
        rows = self.rows[batch]
        if self._is_centered:
            return rows
        rows = rows.astype(self._center.dtype, copy=isinstance(batch, slice))
        rows -= self._center
        return rows.astype(self.dtype, copy=False)

    def scores(self, params: np.ndarray) -> np.ndarray:
        """The (N, C) scores of all the rows."""
        weights = params[:, :-1].T.astype(self.dtype)
        scores = np.empty((self.count, self.classes), order="F")  # quicker to add up across

        def fill(part: list[slice]) -> None:
            for chunk in part:
                scores[chunk] = self.inputs(chunk) @ weights

        in_threads(fill, self._parts)
        return scores + params[:, -1]

    def gradient(self, params: np.ndarray, score_grad: np.ndarray) -> np.ndarray:
        """The (C, D + 1) gradient, given that of the loss for all (N, C) scores."""
        total, factors = 2 * self.reg * params, score_grad.astype(self.dtype)

        def add_up(part: list[slice]) -> np.ndarray:
            product = np.zeros((self.classes, self.width))
            for chunk in part:
                product += factors[chunk].T @ self.inputs(chunk)
            return product

        total[:, :-1] += sum(in_threads(add_up, self._parts))
        total[:, -1] = factors.sum(axis=0, dtype=float)
        return total

    def value(self, params: np.ndarray, scores: np.ndarray, loss: Loss | None = None) -> float:
        """f(P), given its (N, C) scores, and perhaps another loss to use."""
        return (loss or self.loss)(scores, self.targets)[0] + self.penalty(params)

    def penalty(self, params: np.ndarray) -> float:
        """reg ‖W‖²."""
        return self.reg * float(np.einsum("cd,cd", params[:, :-1], params[:, :-1]))
