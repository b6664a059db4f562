"""Measure a gradient by nudging each input, and check a formula against the measurement."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pixlearn._support.validation import as_numbers, check_number


def numerical_gradient(
    function: Callable[[np.ndarray], float], x: ArrayLike, *, h: float = 1e-5
) -> np.ndarray:
    """The slope of `function` along each entry of `x`, from a step of `h` to either side.

    >>> numerical_gradient(lambda x: np.sum(x**2), [3]).round(6)
    array([6.])
    """
    backward, forward = one_sided_slopes(function, x, h=h)
    return (backward + forward) / 2


def one_sided_slopes(
    function: Callable[[np.ndarray], float], x: ArrayLike, *, h: float = 1e-5
) -> tuple[np.ndarray, np.ndarray]:
    """The slopes of `function` just before and just after each entry of `x`."""
    check_number(h, "h", low=1e-15)
    x = as_numbers(x, "x").astype(float)  # an integer cannot move by h
    here = _number(function(x.copy()))

    def slope(index: tuple[int, ...], step: float) -> float:
        moved = x.copy()
        moved[index] += step * max(1, abs(x[index]))  # or rounding would swallow the step
        distance = moved[index] - x[index]
        return (_number(function(moved)) - here) / distance

    backward, forward = np.empty(x.shape), np.empty(x.shape)
    for index in np.ndindex(x.shape):
        backward[index], forward[index] = slope(index, -h), slope(index, h)
    return backward, forward


@dataclass(frozen=True)
class GradientCheck:
    """The verdict of `check_gradient`. It counts as true if the check passed.

    Attributes:
        passed: Whether the formula agrees with the measurement.
        error: The largest disagreement away from kinks, as a share of the largest slope.
        kinks: How many entries lie so near a corner that their slope cannot be measured.
    """

    passed: bool
    error: float
    kinks: int

    def __bool__(self) -> bool:
        return self.passed


def check_gradient(
    function: Callable[[np.ndarray], tuple[float, np.ndarray]],
    x: ArrayLike,
    *,
    h: float = 1e-5,
    tolerance: float = 1e-6,
) -> GradientCheck:
    """Compare the gradient that `function` claims at `x` with a measured one.

    Near a kink, such as the corner of max(0, x), the slopes on the two sides differ, and any
    gradient between them is accepted.

    Args:
        function: Takes an array like `x` and returns (value, gradient), as the losses do.
        x: Where to check. Keep it small: each entry costs four calls.
        h: How far to nudge each entry (relative to its size, if that is above 1).
        tolerance: The largest error that passes.

    >>> check_gradient(lambda x: (np.sum(x**2), 2 * x), [1, 2]).passed
    True
    >>> check_gradient(lambda x: (np.sum(x**2), x), [1, 2]).passed
    False
    """
    check_number(tolerance, "tolerance", low=1e-15)
    x = as_numbers(x, "x").astype(float)
    value, claimed = function(x.copy())
    claimed = as_numbers(claimed, "the gradient").astype(float)
    if claimed.shape != x.shape:
        raise ValueError(f"the gradient has shape {claimed.shape}; expected that of x, {x.shape}")

    backward, forward = one_sided_slopes(lambda moved: function(moved)[0], x, h=h)
    measured = (backward + forward) / 2
    size = max(np.abs(claimed).max(), np.abs(measured).max())
    # The measurement has errors of its own: from the curve within a step of h, and from rounding.
    finer = numerical_gradient(lambda moved: function(moved)[0], x, h=h / 2)
    truncation_error = np.minimum(2 * np.abs(measured - finer), 10 * h**2)
    rounding_error = 10 * np.spacing(abs(_number(value))) / h
    errors = np.abs(claimed - measured) / (size + (rounding_error + truncation_error) / tolerance)
    between = np.abs(claimed - measured) <= 0.501 * np.abs(forward - backward)
    kinks = (errors > tolerance) & between
    error = float(np.where(kinks, 0, errors).max())
    return GradientCheck(error <= tolerance, error, int(kinks.sum()))


def _number(value: ArrayLike) -> float:
    if isinstance(value, tuple) or np.size(value) != 1:
        raise ValueError(f"the function's value is {value!r}; expected a single number")
    return float(as_numbers(value, "the function's value").item())
