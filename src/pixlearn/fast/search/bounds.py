"""Lower bounds on distances, worked out from short summaries of the rows.

For L1, sort the values into groups g. For L2, take orthonormal directions V, found by PCA:

    Σ_g |Σ_{d in g} (x_d − z_d)|  ≤  ‖x − z‖₁          ‖V (x − z)‖₂  ≤  ‖x − z‖₂

`summarize` shortens rows, and `lower_bounds` turns the summaries of N rows and M queries into an
(N, M) float32 table in which no entry exceeds the true L1 distance, or the true squared L2
distance. What a bound learns from its sample decides how tight it is, and so how fast the search
is. It is a true bound whatever the sample.

Group sums: Yi and Faloutsos (2000), "Fast time sequence indexing for arbitrary Lp norms".
Projection: Faloutsos, Ranganathan and Manolopoulos (1994), "Fast subsequence matching in
time-series databases".
"""

import numpy as np

from pixlearn.fast.chunks import chunks
from pixlearn.fast.pca import principal_components, times_covariance
from pixlearn.fast.search.jit import compiled
from pixlearn.fast.search.ranges import TINY

GROUPS = 256
LEVELS = 2**15 // 16 - 1  # steps in one group's sum, so that 16 of them add up in an int16
DIRECTIONS = 96
RUN = 256  # long float32 sums are done in runs of this length, which limits their rounding


class GroupSums:
    """The L1 bound: the sums of two groups of values differ by no more than the values do.

    Each sum is rounded down to a whole number of steps, since small integers are quick to compare.
    """

    def __init__(self, sample: np.ndarray) -> None:
        self.group_of = similar_columns(sample)
        self.low = sample.min(axis=0).astype(np.float64)
        self.span = float(np.clip((sample.max(axis=0) / 2 - self.low / 2).max(), 1e-25, 1e25)) * 2
        self.step = self.span * np.bincount(self.group_of).max() / LEVELS

    def summarize(self, rows: np.ndarray) -> np.ndarray:
        """Return the (N, GROUPS) sums, counted in steps."""
        sums = np.zeros((len(rows), GROUPS))
        _add_groups(rows, self.group_of, self.low, self.span, sums)
        return (sums / self.step).astype(np.int16)

    def lower_bounds(self, rows: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """Return (N, M) lower bounds on the L1 distances."""
        # Rounding can widen each group's gap by a step. One more step covers float rounding.
        slack = self.group_of.max() + 2
        bounds = np.empty((len(rows), len(queries)), np.float32)
        totals = queries.sum(axis=1, dtype=np.float32) - np.float32(slack)
        _compare_sums(rows, queries, totals, np.float32(self.step), bounds)
        return bounds


class Projection:
    """The L2 bound: the projection of a difference is no longer than the difference.

    A summary is a row's coordinates along some perpendicular `directions`, and the length of
    the residual. With no directions it is the whole row, and the bound is the squared distance
    less an allowance for rounding. Rows are centred first, so a large offset costs no precision.
    """

    @np.errstate(all="ignore")
    def __init__(self, sample: np.ndarray, directions: np.ndarray | None) -> None:
        self.center = _mean(sample)
        self.directions = directions
        # A float32 sum of n products is off by at most n × 2⁻²⁴ times the two vectors' lengths.
        # `slack` is twice what all the sums here can add up to, as a share of a squared length.
        terms = 3 * sample.shape[1] + 12 if directions is None else 3 * RUN * DIRECTIONS**0.5
        self.slack = terms * 2.0**-23

    @np.errstate(all="ignore")
    def summarize(self, rows: np.ndarray) -> np.ndarray:
        """Return, in float32, each row's coordinates, then its squared length, then a 1."""
        summaries = np.empty((len(rows), rows.shape[1] + 2), np.float32)
        lengths = np.empty(len(rows))
        _center(rows, self.center, summaries, lengths)
        if self.directions is not None:
            projected = np.zeros((len(rows), self.directions.shape[1]))
            for run in chunks(rows.shape[1], RUN):
                projected += summaries[:, run] @ self.directions[run]
            residual = np.sqrt(lengths * (1 + self.slack) + TINY - np.vecdot(projected, projected))
            summaries = np.empty((len(rows), projected.shape[1] + 3), np.float32)
            summaries[:, :-3], summaries[:, -3] = projected, residual
        summaries[:, -2], summaries[:, -1] = lengths * (1 - self.slack) - TINY, 1
        too_long = ~(lengths < 1 / TINY)  # for float32, so give these rows bounds below zero
        summaries[too_long, :-2], summaries[too_long, -2] = 0, -10 / TINY
        return summaries

    def lower_bounds(self, rows: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """Return (N, M) lower bounds on the squared distances, as |r|² − 2 r·q + |q|²."""
        return rows @ np.column_stack([-2 * queries[:, :-2], queries[:, -1], queries[:, -2]]).T


type Bound = GroupSums | Projection


def main_directions(sample: np.ndarray) -> np.ndarray:
    """Return (D, up to DIRECTIONS) perpendicular unit vectors along which the rows vary most."""
    centered = _standardize(sample)
    start = centered[:: max(1, len(sample) // DIRECTIONS)][:DIRECTIONS]  # better than random
    # NumPy's QR works in float64, so they are as orthonormal as the allowance for rounding assumes.
    return np.linalg.qr(times_covariance(centered, start.T)).Q


def similar_columns(sample: np.ndarray) -> np.ndarray:
    """Number each column with one of GROUPS groups, whose members tend to rise and fall together.

    In photographs the groups come out as small patches, without the image's shape being known.
    """
    width = sample.shape[1]
    if width <= GROUPS:
        return np.arange(width)
    variances, directions = principal_components(_standardize(sample), 32, iterations=1)
    loadings = directions.T * np.sqrt(np.abs(variances))  # alike columns get alike rows
    groups = np.resize(np.arange(width), (1, width + -width % GROUPS))  # repeats fill it up
    while len(groups) < GROUPS:  # halve every group, across its longest axis
        points = loadings[groups] - loadings[groups].mean(axis=1, keepdims=True)
        along = points[:, :, :1]
        for _ in range(5):  # power iteration
            along = points @ (points.mT @ along) / (np.abs(along).max(1, keepdims=True) + 1e-20)
        order = np.argsort(along[:, :, 0])
        groups = np.take_along_axis(groups, order, axis=1).reshape(2 * len(groups), -1)
    group_of = np.empty(width, np.intp)
    group_of[groups] = np.arange(GROUPS)[:, None]
    return group_of


@np.errstate(all="ignore")
def _standardize(sample: np.ndarray) -> np.ndarray:
    """Return the sample centred and scaled into [-1, 1], in float32."""
    centered = sample - _mean(sample)
    size = max(centered.max(), -centered.min())
    if not 0 < size < np.inf:
        return np.zeros(sample.shape, np.float32)
    centered /= size
    return centered.astype(np.float32, copy=False)


def _mean(sample: np.ndarray) -> np.ndarray:
    """Return the mean row, in float32 if that type holds the sample's values."""
    return sample.mean(axis=0, dtype=np.result_type(sample, np.float32))


@compiled
def _center(rows: np.ndarray, center: np.ndarray, points: np.ndarray, lengths: np.ndarray) -> None:
    for row in range(len(rows)):
        length = 0.0
        for d in range(len(center)):
            points[row, d] = value = np.float32(rows[row, d] - center[d])
            length += np.float64(value) * value
        lengths[row] = length


@compiled
def _add_groups(
    rows: np.ndarray, group_of: np.ndarray, low: np.ndarray, span: float, sums: np.ndarray
) -> None:
    for row in range(len(rows)):
        for d in range(len(group_of)):  # clipping can only bring two values closer
            sums[row, np.uintp(group_of[d])] += min(max(rows[row, d] - low[d], 0.0), span)


@compiled
def _compare_sums(
    rows: np.ndarray, queries: np.ndarray, totals: np.ndarray, step: float, bounds: np.ndarray
) -> None:
    """Add up the gaps as Σ|a − b| = Σa + Σb − 2 Σ min(a, b), which takes fewer instructions."""
    for row in range(len(rows)):
        for query in range(len(queries)):
            bounds[row, query] = _add_minima(rows[row], queries[query])
        total = np.float32(_add_minima(rows[row], rows[row]))  # the sum of the row
        for query in range(len(queries)):  # float32 holds these whole numbers exactly
            bounds[row, query] = (total + totals[query] - np.float32(2) * bounds[row, query]) * step


@compiled
def _add_minima(a: np.ndarray, b: np.ndarray) -> np.int32:
    total = np.int32(0)
    for first in range(GROUPS // 16):
        part = np.int16(0)  # the narrower the type, the more values one instruction takes
        for place in range(16):
            group = first + place * (GROUPS // 16)
            part = np.int16(part + min(a[group], b[group]))
        total = np.int32(total + part)
    return total
