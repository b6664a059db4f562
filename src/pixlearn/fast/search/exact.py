"""Exact search by filter and refine: measure only the rows that a lower bound cannot rule out.

A row r can be among the k nearest to a query q only if

    bound(q, r) ≤ the k-th best distance found so far

The first limit comes from the rows with the lowest bounds, and each better row tightens it. The
rows go through in tiles and the queries in batches, one batch to a core.

Seidl and Kriegel (1998), "Optimal multi-step k-nearest neighbor search".
"""

import math

import numpy as np

from pixlearn._support.progress import progress_bar
from pixlearn._support.threads import THREADS, in_threads, one_thread
from pixlearn.fast.chunks import CACHE_VALUES, chunks
from pixlearn.fast.search.bounds import DIRECTIONS, Bound, GroupSums, Projection, main_directions
from pixlearn.fast.search.ranges import narrowest
from pixlearn.fast.search.scan import measure_all, scan

# These sizes hold the working memory to tens of megabytes, however many rows and queries there are.
TILE = 25_000  # most rows that are summarised at once
TILE_VALUES = 2**27  # most values in them, which keeps each batch short enough to interrupt
SUMMARY_BYTES = 2**24  # most that their summaries may take
BOUNDS = 128 * TILE  # most lower bounds held at once, by all the threads together


@one_thread()
def choose_bound(queries: np.ndarray, rows: np.ndarray, k: int, metric: str) -> Bound | None:
    """Pick the bound that should finish this job soonest, or None if brute force would."""
    width, pairs = rows.shape[1], len(queries) * len(rows)
    long_bytes = width >= 512 and queries.dtype == rows.dtype == np.uint8
    long_floats = width >= 512 and not long_bytes  # six times as slow to measure
    # Summarising a row takes as long as measuring it for this many queries.
    enough = 12 if long_floats else 64 if long_bytes or metric == "l1" else 16
    if len(queries) < enough or len(rows) < 4 * k or width > 2**18:
        return None
    count = min(len(rows), max(512, len(rows) // 32), max(64, 2**22 // width))
    sample = rows[:: len(rows) // count]

    if metric == "l1":
        if pairs < 2**13 * enough or (long_bytes and _is_noise(sample, "l1")):
            return None
        return GroupSums(sample)
    large = pairs >= 2**20 and len(queries) >= 128 and len(rows) >= 1000
    if large and width >= 4 * DIRECTIONS and not _is_noise(sample, "l2"):
        projection = Projection(sample, main_directions(sample))
        trial = queries[:: len(queries) // 16], rows[1 :: len(rows) // 256]
        if _share_left(projection, *trial, wanted=k / len(rows)) < 0.2:
            return projection
    if long_bytes and width > 2**13:
        return None  # measuring these is quicker than converting them for a matrix product
    return Projection(sample, None)


@one_thread()
def bounded_search(
    queries: np.ndarray, rows: np.ndarray, k: int, metric: str, bound: Bound
) -> tuple[np.ndarray, np.ndarray, int]:
    """Return the (M, k) nearest distances and positions, and how many distances were measured."""
    distances = np.full((len(queries), k), np.inf)
    positions = np.zeros((len(queries), k), np.intp)
    width, squared = rows.shape[1], metric == "l2"
    with np.errstate(all="ignore"):  # queries that are alike need the same rows from memory
        order = np.argsort(queries[:, ::8].sum(axis=1))

    def search(batch: slice) -> int:
        these, best = narrowest(queries[order[batch]]), (distances[batch], positions[batch])
        bounds = bound.lower_bounds(summaries, bound.summarize(these))
        measured = 0
        if tile.start == 0:  # the likeliest rows go first, to set a tight limit
            limits = _low_bounds(bounds, k + min(k // 2 + width // 256, width // 8))
            measured = scan(these, tile_rows, 0, bounds, limits, squared, *best)
        with np.errstate(over="ignore"):
            limits = (distances[batch, -1] ** (2 if squared else 1)).astype(np.float32)
        return measured + scan(these, tile_rows, tile.start, bounds, limits, squared, *best)

    affordable = SUMMARY_BYTES // bound.summarize(narrowest(rows[:1])).nbytes
    tiles = chunks(len(rows), min(TILE, max(128, min(affordable, TILE_VALUES // width))))
    batches = chunks(len(queries), _batch_size(len(queries), tiles[0].stop, width))
    measured, bar = 0, progress_bar(len(tiles) * len(batches), "Searching")
    for tile in tiles:
        tile_rows = narrowest(rows[tile])
        summaries = _summarize(bound, tile_rows)
        measured += sum(in_threads(search, batches, bar))
    places = np.argsort(order)
    return distances[places], positions[places], measured


def compiled_distances(a: np.ndarray, b: np.ndarray, metric: str) -> np.ndarray:
    """Return the (N, M) distances between two sets of rows, every one measured in full."""
    table = np.empty((len(a), len(b)))

    def fill(strip: slice) -> None:
        rows = narrowest(b[strip])
        for batch in chunks(len(a), min(1024, CACHE_VALUES // 2 // a.shape[1])):
            distances = np.empty((batch.stop - batch.start, len(rows)))
            measure_all(narrowest(a[batch]), rows, metric == "l2", distances)
            table[batch, strip] = distances

    size = min(2**18 // min(len(a), 1024), 2**21 // b.shape[1], -(-len(b) // THREADS))
    strips = chunks(len(b), size)
    in_threads(fill, strips, progress_bar(len(strips), "Measuring"))
    return table


def _low_bounds(bounds: np.ndarray, count: int) -> np.ndarray:
    """Return a limit for each column of `bounds`, with `count` or a few more bounds within it."""
    count, blocks = min(count, len(bounds)), min(8 * count, len(bounds))
    whole_blocks = bounds[: len(bounds) // blocks * blocks].reshape(-1, blocks, bounds.shape[1])
    lowest = whole_blocks.min(axis=0)  # of each block, which is far quicker than sorting them all
    return np.partition(lowest.T, count - 1)[:, count - 1].copy()


def _summarize(bound: Bound, rows: np.ndarray) -> np.ndarray:
    """Summarise many rows, a strip at a time."""
    first = bound.summarize(rows[:1])
    summaries = np.empty((len(rows), first.shape[1]), first.dtype)
    strips = chunks(len(rows), max(32, 2**20 // max(rows.shape[1], 512)))
    in_threads(lambda strip: np.copyto(summaries[strip], bound.summarize(rows[strip])), strips)
    return summaries


def _is_noise(sample: np.ndarray, metric: str) -> bool:
    """Say whether the rows are all about equally far apart, so that no bound would rule any out."""
    distances = compiled_distances(sample[:3], sample[3:], metric)
    return distances.min() > 0.85 * np.median(distances)


def _share_left(bound: Bound, queries: np.ndarray, sample: np.ndarray, wanted: float) -> float:
    """Estimate the share of rows that `bound` cannot rule out, if the `wanted` share is sought."""
    queries, sample = narrowest(queries), narrowest(sample)
    bounds = bound.lower_bounds(bound.summarize(sample), bound.summarize(queries))
    limits = np.quantile(compiled_distances(queries, sample, "l2"), wanted, axis=1, method="lower")
    return float(np.mean(np.sqrt(np.maximum(bounds, 0)) <= limits))


def _batch_size(queries: int, rows: int, width: int) -> int:
    """Return how many queries one thread should take through a tile of `rows` together."""
    worthwhile = max(64, width, 2**17 // rows)  # fewer would starve the matrix product
    affordable = min(BOUNDS // THREADS // rows, max(32, 2**20 // width))
    rounds = math.ceil(queries / THREADS / min(worthwhile, affordable))
    return math.ceil(queries / THREADS / rounds)  # so that every thread has an equal share
