"""Training the softmax classifier."""

import warnings

import numpy as np
from sklearn.datasets import load_digits, make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from benchmarks import harness
from benchmarks.harness import Race, against_fastest, race_table, timed
from pixlearn import LinearClassifier, load_cifar10, softmax_loss

REG = 0.005
MINIMUM = 1.74689  # of the mean loss plus the penalty, from scikit-learn run to convergence
CLOSE_ENOUGH = 1.001 * MINIMUM
SEEDS = range(3)
PEER_ITERATIONS = 32

METHOD = f"""\
`reg` is {REG}, and pixels run from 0 to 1. On all of CIFAR-10, pixlearn uses its defaults and two
cores, and its time is the longest of {len(SEEDS)} seeds. scikit-learn's L-BFGS uses every core, and
gets the fewest iterations that bring it within 0.1% of the minimum, which `--full` confirms.
It is also handed centred pixels for free, without which it needs over twice as many.

In the other rows each side stops where its defaults say, and the two objectives have to agree to
0.01%. On narrow data the peer is the faster of scikit-learn's L-BFGS and Newton solvers."""


def objective(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> float:
    scores = rows @ weights.T.astype(rows.dtype) + bias
    return softmax_loss(scores.astype(float), labels)[0] + REG * np.sum(weights**2)


def our_seconds(rows: np.ndarray, labels: np.ndarray, seed: int) -> float:
    seconds, model = timed(lambda: LinearClassifier(reg=REG, seed=seed).fit(rows, labels), enough=2)
    reached = objective(rows, labels, model.weights_, model.bias_)
    assert MINIMUM - 1e-5 < reached < CLOSE_ENOUGH, f"seed {seed} reached {reached}"
    return seconds


def race(rows: np.ndarray, labels: np.ndarray) -> Race:
    ours = max(our_seconds(rows, labels, seed) for seed in SEEDS)
    centered = rows - rows.mean(axis=0)

    def peer(iterations: int) -> LogisticRegression:
        model = LogisticRegression(alpha=2 * REG * len(rows), max_iter=iterations, tol=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return model.fit(centered, labels)

    def is_enough(model: LogisticRegression) -> bool:
        return objective(centered, labels, model.coef_, model.intercept_) < CLOSE_ENOUGH

    theirs, model = timed(lambda: peer(PEER_ITERATIONS), enough=10)
    assert is_enough(model), "raise PEER_ITERATIONS"
    if harness.FULL and rows.dtype == np.float32:
        assert not is_enough(peer(PEER_ITERATIONS - 1)), "lower PEER_ITERATIONS"
    peer_name = f"`LogisticRegression`, {PEER_ITERATIONS} iterations"
    return Race(f"All of CIFAR-10, {rows.dtype}", ours, peer_name, theirs, target=10)


def race_on_defaults(name: str, rows: np.ndarray, labels: np.ndarray) -> Race:
    ours, model = timed(lambda: LinearClassifier(reg=REG).fit(rows, labels))
    reached = objective(rows, labels, model.weights_, model.bias_)
    centered = rows - rows.mean(axis=0)

    def seconds(solver: str) -> float:
        peer = LogisticRegression(alpha=2 * REG * len(rows), solver=solver, max_iter=1000)
        theirs, _ = timed(lambda: peer.fit(centered, labels))
        found = objective(centered, labels, peer.coef_, peer.intercept_)
        np.testing.assert_allclose(reached, found, rtol=1e-4, err_msg=name)
        return theirs

    solvers = ["lbfgs", "newton-cholesky"] if rows.shape[1] < 100 else ["lbfgs"]
    return against_fastest(name, ours, {f"`{solver}`": seconds(solver) for solver in solvers})


def run() -> str:
    data = load_cifar10()
    rows, labels = data.train_images.reshape(len(data.train_images), -1), data.train_labels
    scales = [np.float32(255), np.float64(255)] if harness.FULL else [np.float32(255)]
    races = [race(rows / scale, labels) for scale in scales]

    for count in (500, 5000, 20_000):
        name = f"{count:,} of its images"
        races.append(race_on_defaults(name, rows[:count] / np.float32(255), labels[:count]))
    digits = load_digits()
    races.append(race_on_defaults("Digits, 1,797 × 64", digits.data / 16, digits.target))
    table = make_classification(30_000, 10, n_informative=6, n_classes=3, random_state=0)
    races.append(race_on_defaults("A table, 30,000 × 10", *table))
    return f"{race_table(races)}\n\n{METHOD}"
