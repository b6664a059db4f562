"""The compiled search gives SciPy's brute-force answer, whichever bound it uses."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import pixlearn
from pixlearn import KNNClassifier
from pixlearn.fast.search import exact, nearest_rows
from pixlearn.fast.search.bounds import GroupSums, Projection, main_directions
from pixlearn.fast.search.brute import brute_force_search
from pixlearn.fast.search.tree import tree_search

pytestmark = pytest.mark.filterwarnings("error")

SCIPY = {"l1": "cityblock", "l2": "euclidean"}
BOUNDS = {
    "sums": ("l1", GroupSums),
    "whole rows": ("l2", lambda sample: Projection(sample, None)),
    "projection": ("l2", lambda sample: Projection(sample, main_directions(sample))),
}


def smooth(rng, shape):
    """Random walks in bytes. Like photographs, they have neighbouring values that are alike."""
    walks = rng.normal(0, 3, shape).cumsum(axis=1) + rng.uniform(0, 255, (shape[0], 1))
    return walks.clip(0, 255).astype(np.uint8)


def with_outliers(rng, shape):
    return rng.normal(size=shape) * 10.0 ** rng.choice([0, 0, 0, 8, 20, 60], (shape[0], 1))


KINDS = {
    "smooth": smooth,
    "noise": lambda rng, shape: rng.integers(0, 256, shape, np.uint8),
    "black and white": lambda rng, shape: rng.integers(0, 2, shape, np.uint8) * np.uint8(255),
    "all alike": lambda rng, shape: np.full(shape, 7, np.uint8),
    "flat": lambda rng, shape: rng.integers(0, 256, (shape[0], 1), np.uint8).repeat(shape[1], 1),
    "bool": lambda rng, shape: rng.random(shape) < 0.1,
    "signed": lambda rng, shape: rng.integers(-128, 128, shape, np.int8),
    "float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32),
    "huge float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32) * 1e20,
    "tiny float32": lambda rng, shape: rng.normal(size=shape).astype(np.float32) * 3e-23,
    "offset": lambda rng, shape: smooth(rng, shape) + 1e13,
    "far clusters": lambda rng, shape: smooth(rng, shape) + rng.choice([-1e9, 1e9], (shape[0], 1)),
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-40,
    "huge": lambda rng, shape: rng.normal(size=shape) * 1e40,
    "outliers": with_outliers,
}


def assert_brute_force(found, queries, rows, k, metric):
    table = cdist(queries.astype(float), rows.astype(float), SCIPY[metric])
    expected = np.argsort(table, kind="stable")[:, :k]
    np.testing.assert_array_equal(found[1], expected)
    np.testing.assert_allclose(found[0], np.take_along_axis(table, expected, 1), rtol=1e-12)


@pytest.mark.parametrize("name", BOUNDS)
@given(
    kind=st.sampled_from(sorted(KINDS.keys() - {"outliers"})),
    width=st.sampled_from([1, 3, 64, 127, 129, 257, 700]),
    k=st.sampled_from([1, 2, 7, 140]),
    seed=st.integers(0, 999),
)
def test_every_bound_gives_the_brute_force_answer(name, kind, width, k, seed):
    metric, make_bound = BOUNDS[name]
    rng = np.random.default_rng(seed)
    pool = KINDS[kind](rng, (200, width))
    rows, queries = pool[rng.integers(0, 190, 300)], pool[180:]  # with many duplicates
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exact, "TILE", 130)
        found = exact.bounded_search(queries, rows, k, metric, make_bound(rows[:40]))
    assert_brute_force(found, queries, rows, k, metric)


@pytest.mark.parametrize("name", BOUNDS)
@pytest.mark.parametrize("width", [2, 300])
def test_lower_bounds_are_true_whatever_the_sample(name, width):
    metric, make_bound = BOUNDS[name]
    rng = np.random.default_rng(0)
    kinds = [make(rng, (12, width)).astype(float) for make in KINDS.values()]
    rows = np.concatenate(kinds)
    table = cdist(rows, rows, "cityblock" if metric == "l1" else "sqeuclidean")
    for sample in kinds:
        bound = make_bound(sample)
        summaries = bound.summarize(rows)
        assert (bound.lower_bounds(summaries, summaries) <= table).all()


@pytest.mark.parametrize("metric", SCIPY)
@given(
    kind=st.sampled_from(sorted(KINDS)),
    count=st.sampled_from([50, 64, 65, 300]),
    width=st.integers(1, 4),
    k=st.sampled_from([1, 5, 50]),
    seed=st.integers(0, 999),
)
def test_the_tree_gives_the_brute_force_answer(metric, kind, count, width, k, seed):
    if kind in ("far clusters", "outliers"):
        width = min(width, 2)  # with more terms, the order of adding decides the last bit
    points = KINDS[kind](np.random.default_rng(seed), (count + 30, width))
    rows, queries = points[:count], points[-35:]
    assert_brute_force(tree_search(queries, rows, k, metric), queries, rows, k, metric)


@pytest.mark.parametrize("metric", SCIPY)
@pytest.mark.parametrize(
    ("shape", "train", "test", "k"),
    [
        ((2,), 500, 3000, 5),
        ((5,), 3000, 70, 3),
        ((9,), 26_000, 70, 3),
        ((9,), 26_000, 15, 3),
        ((13, 11, 3), 4100, 260, 4),
        ((28, 28), 3000, 1, 1),
        ((9,), 400, 300, 400),
        ((120, 110, 3), 20, 17, 2),
    ],
)
def test_the_classifier_is_exact_for_any_shape(metric, shape, train, test, k):
    rows = smooth(np.random.default_rng(0), (train + test, np.prod(shape)))
    images = rows.reshape(-1, *shape)
    knn = KNNClassifier(k, metric=metric).fit(images[:train], np.zeros(train, int))
    assert_brute_force(knn.kneighbors(images[train:]), rows[train:], rows[:train], k, metric)


@pytest.mark.parametrize("metric", SCIPY)
def test_float_queries_can_lie_outside_the_range_of_byte_rows(metric):
    rng = np.random.default_rng(0)
    rows = smooth(rng, (4100, 400))
    queries = smooth(rng, (260, 400)) * 1.5 - 60 + rng.random((260, 400))
    knn = KNNClassifier(3, metric=metric).fit(rows, np.zeros(4100, int))
    assert_brute_force(knn.kneighbors(queries), queries, rows, 3, metric)


@pytest.mark.parametrize("metric", SCIPY)
def test_most_of_cifar10_is_skipped(cifar10, metric):
    rows = cifar10.train_images.reshape(50_000, -1)
    queries = cifar10.test_images[:256].reshape(256, -1)
    bound = exact.choose_bound(queries, rows, 10, metric)
    distances, positions, measured = exact.bounded_search(queries, rows, 10, metric, bound)
    assert measured < 0.05 * len(queries) * len(rows)
    unaided = brute_force_search(queries[:32], rows, 10, metric)
    np.testing.assert_array_equal(distances[:32], unaided[0])
    np.testing.assert_array_equal(positions[:32], unaided[1])


def test_smooth_rows_are_summarised_and_noise_is_not():
    rows = KINDS["noise"](np.random.default_rng(0), (4300, 1000))
    assert exact.choose_bound(rows[:300], rows[300:], 1, "l2").directions is None
    assert exact.choose_bound(rows[:300], rows[300:], 1, "l1") is None
    rows = smooth(np.random.default_rng(0), rows.shape)
    assert exact.choose_bound(rows[:300], rows[300:], 1, "l2").directions is not None
    assert exact.choose_bound(rows[:300], rows[300:], 1, "l1") is not None


@pytest.mark.parametrize("name", BOUNDS)
def test_float32_distances_that_differ_by_less_than_its_rounding_are_told_apart(name):
    metric, make_bound = BOUNDS[name]
    rng = np.random.default_rng(0)
    rows = rng.permuted(np.tile(rng.random(3000, np.float32), (400, 1)), axis=1)
    rows[:, 0] += np.linspace(4e-6, 0, 400, dtype=np.float32)  # the later, the nearer to zero
    queries = np.zeros((2, 3000), np.float32)
    found = exact.bounded_search(queries, rows, 3, metric, make_bound(rows))
    table = cdist(queries, rows, SCIPY[metric])
    np.testing.assert_allclose(found[0], np.sort(table)[:, :3], rtol=1e-13)


@pytest.mark.parametrize("size", [3e-23, 3e19])  # in float32 its square rounds up, or overflows
def test_squares_that_float32_cannot_hold_rule_no_row_out(size):
    rows = np.linspace([1.1 * size] * 4, [size] * 4, 50, dtype=np.float32)  # the last is nearest
    _, positions, _ = exact.bounded_search(0 * rows[:1], rows, 1, "l2", Projection(rows, None))
    assert positions.tolist() == [[49]]


def test_working_memory_does_not_grow_with_the_job():
    rows = np.random.default_rng(0).integers(0, 256, (200_000, 8), np.uint8)
    nearest_rows(rows[:300], rows[:300], 1, "l2")  # compiling takes memory of its own
    tracemalloc.start()
    nearest_rows(rows[:1000], rows, 1, "l2")  # the whole table would take 800 MB
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_several_threads_can_share_a_classifier():
    rows = smooth(np.random.default_rng(0), (1200, 100))
    knn = KNNClassifier(3).fit(rows[:1000], np.zeros(1000, int))
    batches = np.split(rows[1000:], 4)
    with ThreadPoolExecutor(4) as pool:
        for queries, found in zip(batches, pool.map(knn.kneighbors, batches), strict=True):
            assert_brute_force(found, queries, rows[:1000], 3, "l2")


@pytest.mark.slow
def test_it_runs_with_nowhere_to_keep_compiled_code(tmp_path):
    package = tmp_path / "pixlearn"
    source = Path(pixlearn.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    blocked = package / "fast" / "search" / "__pycache__"
    blocked.touch()  # a file in the way stops even a user who can write anywhere
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    code = "import pixlearn; print(pixlearn.pairwise_distances(range(400), range(400)).max())"
    output = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | folders
    )
    assert float(output) == 399
