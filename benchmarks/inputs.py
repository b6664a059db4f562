"""kNN on other kinds of input."""

from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.harness import Race, against_fastest, race_table, timed
from benchmarks.peers import peer_seconds
from pixlearn import KNNClassifier, load_cifar10

K = 5

METHOD = f"""\
`fit` and `predict` with k = {K}. Sizes are queries × training examples. scikit-learn's brute force
also fits and predicts, while the other peers only search.

Where pixlearn is not twice as fast, this is why:

- **One query.** `fit` checks every value and copies the examples, so that a later change to the
  caller's array cannot alter its answers. Most peers do neither, and read the examples only once.
- **Random bytes.** No lower bound rules anything out, so both sides measure every distance.
- **2-D points.** pixlearn and SciPy use the same method, a k-d tree. The smallest job runs in
  NumPy, because loading Numba would take a second."""


def jobs() -> Iterator[tuple[str, np.ndarray, np.ndarray, str]]:
    """Yield the name, training rows, queries and metric of each job."""
    data, rng = load_cifar10(), np.random.default_rng(0)
    rows, queries = (x.reshape(len(x), -1) for x in (data.train_images, data.test_images))
    noise = rng.integers(0, 256, (11_000, 3072), np.uint8)
    points = rng.normal(size=(60_000, 2))
    for metric, count in (("l2", 1000), ("l1", 100)):  # scikit-learn is slow at L1
        for scale in (np.float32(255), np.float64(255)):
            name = f"CIFAR-10 as {scale.dtype}"
            yield name, rows[:10_000] / scale, queries[:count] / scale, metric
        yield "Random bytes", noise[:10_000], noise[-count:], metric
        yield "2-D points", points[:20_000], points[-10_000:], metric
        yield "2-D points", points[:200], points[-40_000:], metric
        yield "2-D points", points[:200], points[-200:], metric
        yield "One query, bytes", rows, queries[:1], metric
        yield "One query, float32", rows / np.float32(255), queries[:1] / np.float32(255), metric


def rivals(rows: np.ndarray, queries: np.ndarray, metric: str) -> list[str]:
    """Name the peers, besides scikit-learn, that could be the fastest at this job."""
    if rows.shape[1] == 2:
        return ["SciPy `KDTree`", "Faiss"]
    if metric == "l1":
        return ["OpenCV", "Faiss"]
    if len(queries) == 1:
        return ["NumKong `cdist`", "NumPy product", "OpenCV"]
    return ["NumPy product", "NumKong packed" if rows.dtype == np.uint8 else "Faiss"]


def race(name: str, rows: np.ndarray, queries: np.ndarray, metric: str) -> Race:
    labels = np.arange(len(rows)) % 10
    knn = KNNClassifier(K, metric=metric, ties="lowest")
    distances, _ = knn.fit(rows, labels).kneighbors(queries)
    ours, predicted = timed(lambda: knn.fit(rows, labels).predict(queries), enough=0.8)

    peer = KNeighborsClassifier(K, algorithm="brute", p=int(metric[1]), n_jobs=-1)
    theirs, expected = timed(lambda: peer.fit(rows, labels).predict(queries), enough=0.8)
    # scikit-learn has no rule for which of two equally near rows wins.
    assert np.mean(predicted == expected) >= 0.98, "scikit-learn gave other labels"
    peers = {"scikit-learn": theirs}
    for rival in rivals(rows, queries, metric):
        peers[rival] = sum(peer_seconds(rival, rows, queries, metric, distances))
    return against_fastest(
        f"{name}, {len(queries):,} × {len(rows):,}, {metric.upper()}", ours, peers
    )


def run() -> str:
    return f"{race_table(race(*job) for job in jobs())}\n\n{METHOD}"
