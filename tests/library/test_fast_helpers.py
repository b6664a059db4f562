"""The PCA, the chunks and the threads that the search and the solver share."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from pixlearn._support import threads
from pixlearn.fast import halves
from pixlearn.fast.chunks import chunks
from pixlearn.fast.pca import principal_components
from pixlearn.fast.search import copy_rows


@pytest.mark.parametrize("diagonal", [None, np.linspace(0, 0.01, 30)])
def test_principal_components_are_the_leading_eigenvectors(diagonal):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(200, 30)) * 0.5 ** np.arange(30) @ rng.normal(size=(30, 30))
    covariance = np.cov(rows.T, bias=True) + (0 if diagonal is None else np.diag(diagonal))
    values, vectors = np.linalg.eigh(covariance)
    centered = rows - rows.mean(axis=0)
    variances, directions = principal_components(centered, 6, iterations=6, diagonal=diagonal)
    np.testing.assert_allclose(variances[:3], values[:-4:-1])
    np.testing.assert_allclose(np.abs(directions[:3] @ vectors[:, :-4:-1]), np.eye(3), atol=1e-6)
    np.testing.assert_allclose(directions @ directions.T, np.eye(6), atol=1e-12)


def test_a_large_copy_is_whole_and_separate():
    rows = np.arange(5_000_000.0).reshape(5, -1).T
    copy = copy_rows(rows)
    assert np.array_equal(copy, rows) and not np.shares_memory(copy, rows)


def test_an_interrupt_drops_the_parts_that_have_not_begun():
    begun = []

    def work(part):
        begun.append(part)
        threading.Event().wait(0.01)

    def interrupted_bar():
        raise KeyboardInterrupt
        yield

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        threads.in_threads(work, chunks(1000, 1), interrupted_bar())
    assert len(begun) < 1000
    assert threading.active_count() <= before


def test_overlapping_limits_on_threads_leave_none_behind():
    def counts():
        return {pool["num_threads"] for pool in threads._thread_pools().info()}

    first, second = threads.one_thread(), threads.one_thread()
    with threadpool_limits(2), ThreadPoolExecutor(1) as other_thread:
        before = counts()
        first.__enter__()
        other_thread.submit(second.__enter__).result()
        assert counts() <= {1}
        first.__exit__(None, None, None)
        other_thread.submit(second.__exit__, None, None, None).result()
        assert counts() == before


def test_two_halves_of_an_odd_batch_give_the_whole_batchs_objective(monkeypatch):
    monkeypatch.setattr(halves, "THREADS", 2)
    monkeypatch.setattr(halves, "WORTHWHILE", 0)
    rows, sizes = np.random.default_rng(0).normal(size=(101, 3)), []

    def objective(params, batch):
        sizes.append(len(batch))
        return np.mean(rows[batch] @ params) + params @ params, rows[batch].mean(0) + 2 * params

    arguments = np.array([1.0, 2, 3]), np.arange(101)
    loss, gradient = halves.on_two_cores(objective)(*arguments)
    assert sorted(sizes) == [50, 51]
    assert loss == pytest.approx(objective(*arguments)[0])
    assert gradient == pytest.approx(objective(*arguments)[1])
