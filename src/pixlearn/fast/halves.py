"""Data parallelism: two cores each take half of a minibatch.

The objective is a mean over the examples, plus a penalty. So for halves A and B,

    f(A ∪ B) = (|A| f(A) + |B| f(B)) / (|A| + |B|)

and the same holds for its gradient. Unlike the threads inside a matrix product, these two do not
spin while they wait, so a busy computer slows them no more than other work.
"""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np

from pixlearn._support.threads import THREADS
from pixlearn.optimize import Objective

WORTHWHILE = 2**22  # examples times parameters; with fewer, handing work over costs too much


def on_two_cores(objective: Objective) -> Objective:
    """Return the same objective, but sharing each large batch between two cores."""

    if THREADS < 2:
        return objective
    # After one large block is freed, glibc keeps freed memory for reuse. Otherwise it hands it back
    # after every step, and training takes a third longer.
    np.empty(30_000_000, np.uint8)
    helper = ThreadPoolExecutor(1)  # its thread starts when first needed, and ends with `shared`

    def part(params: np.ndarray, half: np.ndarray, count: int) -> tuple[float, np.ndarray]:
        loss, gradient = objective(params, half)
        return len(half) / count * loss, len(half) / count * gradient

    def shared(params: np.ndarray, batch: np.ndarray) -> tuple[float, np.ndarray]:
        if len(batch) < 64 or len(batch) * params.size < WORTHWHILE:
            return objective(params, batch)
        # The context holds NumPy's settings for overflow.
        other = helper.submit(copy_context().run, part, params, batch[1::2], len(batch))
        loss, gradient = part(params, batch[::2], len(batch))
        other_loss, other_gradient = other.result()
        return loss + other_loss, np.add(gradient, other_gradient, out=gradient)

    return shared
