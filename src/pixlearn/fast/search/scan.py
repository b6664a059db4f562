"""The compiled loops: measure a distance, keep the best k, and skip what a lower bound rules out.

`squared` asks for the L2 distance instead of L1; bounds and limits are then squared distances.
`distances` and `positions` are (queries, k) lists of the best rows so far, nearest first.
"""

import numpy as np

from pixlearn.fast.search.jit import compiled
from pixlearn.fast.search.ranges import TINY

BYTE_RUN = 2**15  # the squared gaps of this many bytes always fit in an int32


@compiled
def scan(
    queries: np.ndarray,
    rows: np.ndarray,
    first: int,
    bounds: np.ndarray,
    limits: np.ndarray,
    squared: bool,
    distances: np.ndarray,
    positions: np.ndarray,
) -> int:
    """Measure each row whose lower bound is within a query's limit. Return how many."""
    measured = 0
    for row in range(len(rows)):  # rows outermost, so that each is fetched from memory once
        if not any_within(bounds[row], limits):
            continue
        for query in range(len(queries)):
            if bounds[row, query] <= limits[query]:
                bounds[row, query] = np.nan  # so that a later scan skips this pair
                measured += 1
                if clearly_beyond(queries[query], rows[row], squared, distances[query, -1]):
                    continue
                distance = measure(queries[query], rows[row], squared)
                worst = offer(distances[query], positions[query], distance, first + row)
                limits[query] = min(limits[query], worst * worst if squared else worst)
    return measured


@compiled
def any_within(bounds: np.ndarray, limits: np.ndarray) -> bool:
    """Say whether any bound is within its limit. With no early exit, it takes many at a time."""
    found = False
    for query in range(len(bounds)):
        found |= bounds[query] <= limits[query]
    return found


@compiled
def offer(distances: np.ndarray, positions: np.ndarray, distance: float, position: int) -> float:
    """Slide a row into a sorted list if it beats the last one. Return the last distance."""
    place = len(distances) - 1
    if (distance, position) < (distances[place], positions[place]):
        while place > 0 and (distance, position) < (distances[place - 1], positions[place - 1]):
            distances[place], positions[place] = distances[place - 1], positions[place - 1]
            place -= 1
        distances[place], positions[place] = distance, position
    return distances[-1]


@compiled
def measure_all(queries: np.ndarray, rows: np.ndarray, squared: bool, table: np.ndarray) -> None:
    """Fill a (queries, rows) table with distances."""
    for row in range(len(rows)):
        for query in range(len(queries)):
            table[query, row] = measure(queries[query], rows[row], squared)


@compiled
def measure(a: np.ndarray, b: np.ndarray, squared: bool) -> float:
    """Return the L1 distance between two rows, or with `squared` the L2 distance."""
    total = 0.0
    if a.itemsize == 1 and b.itemsize == 1:
        for start in range(0, len(a), BYTE_RUN):
            end = start + BYTE_RUN
            total += add_gaps(a[start:end], b[start:end], squared, np.int32)
    else:
        total = add_gaps(a, b, squared, np.float64)
    return np.sqrt(total) if squared else total


@compiled
def clearly_beyond(a: np.ndarray, b: np.ndarray, squared: bool, limit: float) -> bool:
    """Say whether two float32 rows are too far apart, by a quick sum that allows for rounding."""
    if a.itemsize != 4 or b.itemsize != 4:
        return False
    slack = (len(a) + 4) * 2.0**-23
    limit = limit * limit if squared else limit
    return limit * (1 + slack) + TINY < add_gaps(a, b, squared, np.float32) < np.inf


@compiled
def add_gaps(a: np.ndarray, b: np.ndarray, squared: bool, number: type) -> float:
    """Add up the gaps between two rows, or their squares, in this type of `number`.

    Numba widens integers to 64 bits. Casting them back lets one instruction take many at once.
    """
    total = number(0)
    for d in range(len(a)):
        gap = number(number(a[d]) - number(b[d]))
        total = number(total + (gap * gap if squared else abs(gap)))
    return total
