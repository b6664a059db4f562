import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from threadpoolctl import threadpool_info

from pixlearn.datasets import toys
from pixlearn.fast import solver
from pixlearn.fast.moments import mean_and_variance
from pixlearn.features import image_features, quadratic_features
from pixlearn.gradients import check_gradient
from pixlearn.linear import LOSSES, LinearClassifier, default_reg, loss_and_gradient
from pixlearn.optimize import minibatches, sgd

POINTS, LABELS = toys.blobs(90, spread=1)


def objective(x, labels, weights, bias, *, loss="softmax", reg):
    scores = np.reshape(x, (len(x), -1)).astype(float) @ weights.T + bias
    return LOSSES[loss](scores, labels)[0] + reg * np.sum(weights**2)


def reached(model, x, labels):
    return objective(x, labels, model.weights_, model.bias_, loss=model.loss, reg=model.reg_)


def softmax_minimum(x, labels, reg):
    """By Newton's method in scikit-learn, on axes that are turned and cut to suit it."""
    x = np.reshape(x, (len(x), -1)).astype(float)
    left, lengths, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    x = left * lengths
    two = labels.max() == 1  # scikit-learn then keeps only the difference of our two rows
    alpha = 2 * reg * len(x) / (1 + two)
    peer = LogisticRegression(alpha=alpha, solver="newton-cholesky", tol=1e-9).fit(x, labels)
    halves = np.array([-0.5, 0.5]) if two else np.ones(1)
    return objective(x, labels, halves[:, None] * peer.coef_, halves * peer.intercept_, reg=reg)


def hinge_minimum(x, labels, reg):
    """By SciPy's quadratic programming, with one slack variable for each example and rival."""
    classes, width = labels.max() + 1, x.shape[1] + 1
    one_hot, size = np.eye(classes), classes * width
    leads = [
        np.kron(one_hot[label] - one_hot[rival], [*row, 1])
        for row, label in zip(x, labels, strict=True)
        for rival in range(classes)
        if rival != label
    ]
    square = np.r_[np.tile([reg] * (width - 1) + [0], classes), np.zeros(len(leads))]
    linear = np.r_[np.zeros(size), np.full(len(leads), 1 / len(x))]
    return optimize.minimize(
        lambda v: (square @ v**2 + linear @ v, 2 * square * v + linear),
        np.r_[np.zeros(size), np.ones(len(leads))],
        jac=True,
        method="SLSQP",
        bounds=[(None, None)] * size + [(0, None)] * len(leads),
        constraints=optimize.LinearConstraint(np.hstack([leads, np.eye(len(leads))]), lb=1),
        options={"ftol": 1e-10, "maxiter": 500},
    ).fun


@pytest.fixture(scope="module")
def problems(sketches):
    images, labels = sketches.train_images, sketches.train_labels
    few = np.flatnonzero(labels < 3)[:150]
    modes, in_mode = toys.three_modes(1500)
    rare = np.random.default_rng(0).normal(size=(600, 40))
    rare[:, :10] = 1000 * np.eye(600, 10)
    return {
        "toy": toys.blobs(200, classes=5, spread=0.8),
        "large toy": toys.blobs(5000, spread=1),
        "four points": (np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 0, 0, 1])),
        "bad scales": (quadratic_features(modes * [100, 0.1] + [500, 0]), in_mode),
        "measurements": load_breast_cancer(return_X_y=True),
        "rare features": (rare, (rare[:, 10] + np.sin(np.arange(600)) > 0).astype(int)),
        "few pixels": (images[few[:30]] / 255, labels[few[:30]]),
        "few bytes": (images[few[:30]], labels[few[:30]]),
        "hog": (image_features(images[few], "hog"), labels[few]),
    }


TWO_CLASSES = ["four points", "measurements", "rare features", "bad scales"]
MORE_CLASSES = ["toy", "large toy", "few pixels", "few bytes", "hog"]


@pytest.mark.parametrize("reg", [0.005, 10])
@pytest.mark.parametrize("name", TWO_CLASSES + MORE_CLASSES)
def test_softmax_defaults_reach_scikit_learns_minimum(problems, name, reg):
    x, labels = problems[name]
    model = LinearClassifier(reg=reg).fit(x, labels)
    assert reached(model, x, labels) == pytest.approx(softmax_minimum(x, labels, reg), abs=1e-6)


@pytest.mark.parametrize("reg", [pytest.param(0, marks=pytest.mark.slow), 0.005, 10])
def test_a_large_data_set_reaches_the_minimum_in_a_few_epochs(reg):
    x, labels = toys.blobs(60_000, spread=1)
    model = LinearClassifier(reg=reg).fit(x, labels)
    assert len(model.loss_history_) <= 4 * 235
    assert reached(model, x, labels) == pytest.approx(softmax_minimum(x, labels, reg), abs=1e-4)


@pytest.mark.parametrize("reg", [0.005, 1])
@pytest.mark.parametrize("name", ["four points", "large toy", "few pixels", "few bytes", "hog"])
def test_hinge_defaults_reach_scikit_learns_minimum_on_two_classes(problems, name, reg):
    x, labels = problems[name]
    x, labels = x.reshape(len(x), -1), np.minimum(labels, 1)
    peer = SVC(kernel="linear", C=1 / (reg * len(x)), tol=1e-5).fit(x, labels)
    weights, bias = np.outer([-0.5, 0.5], peer.coef_), peer.intercept_ * [-0.5, 0.5]
    minimum = objective(x, labels, weights, bias, loss="hinge", reg=reg)
    model = LinearClassifier(loss="hinge", reg=reg).fit(x, labels)
    assert reached(model, x, labels) == pytest.approx(minimum, abs=2e-3)


@pytest.mark.parametrize("loss", LOSSES)
@settings(max_examples=10)
@given(
    classes=st.integers(2, 4),
    reg=st.sampled_from([0, 0.005, 0.3, 1000]),
    batch_size=st.sampled_from([12, 256]),
    seed=st.integers(0, 100),
)
def test_every_option_reaches_the_minimum(loss, classes, reg, batch_size, seed):
    x, labels = toys.blobs(24, classes=classes, spread=3, seed=seed)
    model = LinearClassifier(loss=loss, reg=reg, batch_size=batch_size, seed=seed).fit(x, labels)
    minimum = (softmax_minimum if loss == "softmax" else hinge_minimum)(x, labels, reg)
    assert reached(model, x, labels) == pytest.approx(minimum, abs=1e-3)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("name", ["four points", "few pixels", "few bytes", "hog"])
def test_without_a_penalty_separable_classes_are_separated(problems, name, loss):
    x, labels = problems[name]
    assert reached(LinearClassifier(loss=loss, reg=0).fit(x, labels), x, labels) < 1e-3


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([(120, 40), (600, 2)]), st.sampled_from([0, 1e-6]))
def test_the_longer_steps_near_zero_loss_never_throw_training_off(seed, shape, reg):
    rng = np.random.default_rng(seed)
    labels = np.arange(shape[0]) % 2
    x = (rng.standard_t(3, shape) + 8 * labels[:, None]) * 10 ** rng.uniform(-1, 3, shape[1])
    model = LinearClassifier(reg=reg).fit(x, labels)
    assert reached(model, x, labels) < softmax_minimum(x, labels, 1e-6) + 5e-3


@pytest.mark.parametrize("copies", [1, 20])  # narrow data trains in float64, wide in float32
@pytest.mark.parametrize(("scale", "offset"), [(255, 0), (1e-30, 0), (1e30, 0), (1, 1e9)])
def test_the_penalty_is_in_the_units_of_the_input(copies, scale, offset):
    x = np.tile(POINTS, copies)
    expected = LinearClassifier(reg=0.05).fit(x, LABELS).predict_proba(x)
    model = LinearClassifier(reg=0.05 * scale**2).fit(scale * x + offset, LABELS)
    assert np.allclose(model.predict_proba(scale * x + offset), expected, atol=1e-4)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint64, np.float16, np.float32])
def test_the_dtype_makes_no_difference_and_the_input_is_left_alone(dtype):
    values = np.clip(128 + 30 * POINTS, 0, 255).round()  # centring these as bytes would wrap
    x = values.astype(dtype)
    x.flags.writeable = False
    expected = LinearClassifier().fit(values, LABELS).decision_function(values)
    assert np.allclose(LinearClassifier().fit(x, LABELS).decision_function(x), expected, atol=1e-4)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_plain_gradient_is_right(loss):
    params = np.random.default_rng(0).normal(size=(3, 3))
    assert check_gradient(lambda p: loss_and_gradient(p, POINTS, LABELS, loss, 0.3), params)
    value, _ = loss_and_gradient(params, POINTS, LABELS, loss, 0.3)
    expected = objective(POINTS, LABELS, params[:, :2], params[:, 2], loss=loss, reg=0.3)
    assert value == pytest.approx(expected)


def logistic_classes(count, width, classes, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, width))
    scores = 2 * x @ rng.normal(size=(width, classes)) / width**0.5
    return x, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("value", [999999, -999999, 1e12, -1e12])
def test_one_outlier_on_its_own_side_changes_nothing(loss, value):
    x, labels = logistic_classes(600, 6, 2, seed=0)
    clean = LinearClassifier(loss=loss, reg=0.005).fit(x[1:], labels[1:])
    x[0, np.abs(clean.weights_[0]).argmax()] = value
    labels[0] = clean.predict(x[:1])[0]
    model = LinearClassifier(loss=loss, reg=0.005).fit(x, labels)
    assert reached(model, x, labels) == pytest.approx(reached(clean, x, labels), abs=1e-5)


@pytest.mark.parametrize("reg", [0.005, 1e-6])
@pytest.mark.parametrize("kind", ["outliers", "heavy tails", "bad scales", "correlated"])
@pytest.mark.parametrize(
    ("loss", "count", "width"),
    [
        ("softmax", 400, 8),
        ("hinge", 36, 4),
        pytest.param("softmax", 1500, 340, marks=pytest.mark.slow),  # too wide for a full Hessian
    ],
)
def test_awkward_data_reaches_the_minimum(loss, count, width, kind, reg):
    x, labels = logistic_classes(count, width, 3, seed=1)
    rng = np.random.default_rng(2)
    if kind == "outliers":
        x[rng.integers(count, size=5), rng.integers(width, size=5)] = 9999
    elif kind == "heavy tails":
        x /= np.abs(rng.normal(size=x.shape))
    elif kind == "bad scales":
        x = x * np.logspace(-2, 2, width) + 100
    else:
        x = x * np.logspace(0, -2, width) @ rng.normal(size=(width, width))
    model = LinearClassifier(loss=loss, reg=reg).fit(x, labels)
    minimum = (softmax_minimum if loss == "softmax" else hinge_minimum)(x, labels, reg)
    assert reached(model, x, labels) < minimum + 1e-4


def test_stopping_short_of_the_minimum_is_reported(monkeypatch):
    monkeypatch.setattr(solver, "ROUNDS", 1)
    with pytest.warns(UserWarning, match="short of the minimum"):
        LinearClassifier().fit(POINTS, LABELS)


@pytest.mark.parametrize(("loss", "within"), [("softmax", 1e-5), ("hinge", 0.01)])
def test_a_given_number_of_epochs_gets_close(loss, within):
    x, labels = logistic_classes(2000, 40, 3, seed=0)
    x = x * np.logspace(-1, 2, 40) + 5
    best = reached(LinearClassifier(loss=loss, reg=0.01).fit(x, labels), x, labels)
    model = LinearClassifier(loss=loss, reg=0.01, epochs=40).fit(x, labels)
    assert reached(model, x, labels) == pytest.approx(best, abs=within)


def test_one_wild_batch_cannot_throw_the_weights_far():
    x, labels = logistic_classes(60_000, 2, 2, seed=0)
    x[::7000] *= 1e6  # too rare for the preconditioner's sample to hold them all
    model = LinearClassifier(epochs=1, batch_size=1000)
    sizes = [np.abs(model.weights_).max() for _ in model.fit_steps(x, labels)]
    assert max(sizes) < 10


def test_the_default_penalty_follows_the_spread_of_ordinary_values():
    x = np.random.default_rng(0).normal(50, 2, (1000, 380))
    assert default_reg(x[:, :190]) == pytest.approx(0.005 * 2**2, rel=0.03)
    assert default_reg(x) == pytest.approx(2 * 0.005 * 2**2, rel=0.03)
    x[0], x[:, 1], x[:, 2] = 999999, 7, 1000 * x[:, 2]  # outliers, a constant, and other units
    assert default_reg(x[:, :4]) == pytest.approx(0.005 * 2**2, rel=0.15)
    assert default_reg(255 * np.eye(100)) == pytest.approx(255**2 * default_reg(np.eye(100)))


def test_bytes_give_the_same_model_as_fractions(problems):
    images, labels = problems["few bytes"]
    on_bytes, on_fractions = (LinearClassifier().fit(x, labels) for x in (images, images / 255))
    assert np.allclose(255 * on_bytes.weights_, on_fractions.weights_, atol=1e-6)
    assert on_bytes.reg is None
    assert on_bytes.reg_ == pytest.approx(255**2 * on_fractions.reg_)
    assert LinearClassifier(reg=3).fit(images, labels).reg_ == 3


def test_the_default_penalty_on_cifar10(cifar10):
    pixels = cifar10.train_images[:5000].reshape(5000, -1)
    assert default_reg(pixels) / 255**2 == pytest.approx(0.005, rel=0.05)


def test_centring_is_exact_on_bytes_and_far_from_zero():
    assert np.ravel(mean_and_variance(np.uint8([[228], [28]]))).tolist() == [128, 100**2]
    rows = np.random.default_rng(0).normal(1e9, 1, (5000, 60))
    assert np.allclose(mean_and_variance(rows), [rows.mean(axis=0), rows.var(axis=0)])


@pytest.mark.parametrize("reg", [0, 0.005])
def test_constant_features_leave_only_the_class_shares(reg):
    model = LinearClassifier(reg=reg).fit(np.full((4, 50), 0.1), [0, 0, 0, 1])
    assert np.allclose(model.weights_, 0)
    assert model.predict_proba(np.ones((1, 50)))[0] == pytest.approx([0.75, 0.25], abs=1e-4)


def test_scores_are_the_plain_product_whatever_else_is_in_the_batch():
    model = LinearClassifier().fit([[0], [2]], ["no", "yes"])
    queries = np.array([[10], [-3]])
    assert np.allclose(model.decision_function(queries), queries @ model.weights_.T + model.bias_)
    assert model.predict_proba([[1], [10]])[0] == pytest.approx([0.5, 0.5])
    assert model.predict(queries).tolist() == ["yes", "no"]
    assert model.score(queries, ["yes", "yes"]) == 0.5


def test_scoring_bytes_never_turns_them_all_into_floats():
    images = np.random.default_rng(0).integers(0, 256, (4000, 1000), np.uint8)
    model = LinearClassifier(epochs=1).fit(images[:20], np.arange(20) % 2)
    tracemalloc.start()
    model.predict(images)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < images.nbytes


def test_the_defaults_are_batches_of_256_from_seed_0_and_two_epochs_of_plain_sgd():
    x = np.random.default_rng(0).normal(size=(256 * 400, 1))
    labels = x[:, 0] > 0
    model = LinearClassifier(step_size=0.1).fit(x, labels)
    spelled_out = LinearClassifier(step_size=0.1, epochs=2, batch_size=256, seed=0).fit(x, labels)
    assert model.loss_history_ == spelled_out.loss_history_


def test_the_worked_example_includes_every_bias():
    model = LinearClassifier()
    model.weights_ = np.array([[0.2, -0.5, 0.1, 2], [1.5, 1.3, 2.1, 0], [0, 0.25, 0.2, -0.3]])
    model.bias_, image = np.array([1.1, 3.2, -1.2]), np.uint8([[[56, 231], [24, 2]]])
    assert model.decision_function(image)[0] == pytest.approx([-96.8, 437.9, 60.75])
    model.bias_ = np.zeros(3)
    assert model.decision_function(image)[0] == pytest.approx([-97.9, 434.7, 61.95])
    assert model.decision_function(image / 2)[0] == pytest.approx([-48.95, 217.35, 30.975])


def test_training_can_be_watched_and_repeated():
    options = {"epochs": 4, "batch_size": 30, "seed": 3}
    model = LinearClassifier(**options)
    steps, frames = zip(
        *[(n, model.weights_) for n in model.fit_steps(POINTS, LABELS)], strict=True
    )
    assert steps == tuple(range(1, 13))
    assert not np.allclose(frames[0], frames[-1])
    assert len(model.loss_history_) == 12
    assert len(LinearClassifier(step_size=0.1).fit(POINTS, LABELS).loss_history_) == 750
    assert model.loss_history_[0] == pytest.approx(np.log(3))
    assert np.array_equal(frames[-1], LinearClassifier(**options).fit(POINTS, LABELS).weights_)
    other = LinearClassifier(**options | {"seed": 4}).fit(POINTS, LABELS)
    assert not np.array_equal(frames[-1], other.weights_)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_history_holds_the_objective_before_each_step(loss):
    model = LinearClassifier(loss=loss)
    after = [reached(model, POINTS, LABELS) for _ in model.fit_steps(POINTS, LABELS)]
    assert model.loss_history_[1:] == pytest.approx(after[:-1])


def test_a_paused_run_leaves_the_thread_count_alone():
    before = threadpool_info()
    steps = LinearClassifier().fit_steps(POINTS, LABELS)
    next(steps)
    assert threadpool_info() == before


def test_a_given_step_size_multiplies_the_plain_gradient():
    model = LinearClassifier(step_size=0.1, epochs=1).fit(POINTS, LABELS)
    grad = (1 / 3 - np.eye(3)[LABELS]).T @ (POINTS - POINTS.mean(axis=0)) / len(POINTS)
    assert np.allclose(model.weights_, -0.1 * grad)
    centered = POINTS - POINTS.mean(axis=0)
    *_, (params, _) = sgd(
        lambda params, batch: loss_and_gradient(params, centered[batch], LABELS[batch], "hinge", 1),
        np.zeros((3, 3)),
        minibatches(90, batch_size=20, epochs=2, seed=5),
        step_size=0.01,
        momentum=0.9,
        decay=2,
    )
    model = LinearClassifier(loss="hinge", reg=1, step_size=0.01, epochs=2, batch_size=20, seed=5)
    scores = model.fit(POINTS, LABELS).decision_function(POINTS)
    assert np.allclose(scores, centered @ params[:, :2].T + params[:, 2])
    model = LinearClassifier(reg=0.005, step_size=0.1).fit(POINTS, LABELS)
    assert reached(model, POINTS, LABELS) == pytest.approx(softmax_minimum(POINTS, LABELS, 0.005))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize(
    ("step_size", "epochs", "reg"), [(1e3, 1, 0), (1e4, None, 0.005), (1e37, 5, 0), (1e308, 5, 1)]
)
def test_divergence_is_an_error_that_leaves_no_model(loss, copies, step_size, epochs, reg):
    model = LinearClassifier(loss=loss, reg=reg, step_size=step_size, epochs=epochs)
    with pytest.raises(ValueError, match=r"step_size is .* diverged"):
        model.fit(np.tile(POINTS, copies), LABELS)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(POINTS)


@pytest.mark.parametrize("option", ["loss", "reg", "step_size", "epochs", "batch_size", "seed"])
@pytest.mark.parametrize("value", [-1, "svm", np.nan])
def test_bad_options_are_named(option, value):
    with pytest.raises(ValueError, match=f"{option} is {value!r}"):
        LinearClassifier(**{option: value})


@pytest.mark.parametrize(
    ("x", "labels", "message"),
    [
        ([[0], [np.nan]], [0, 1], "x contains NaN"),
        ([], [], "x is empty"),
        ([[0], [1]], [0], "labels has 1 entries"),
        ([[0], [1]], [7, 7], "at least two"),
        ([[0], [1e200]], [0, 1], "scale it down"),
    ],
)
def test_bad_data_is_named(x, labels, message):
    with pytest.raises(ValueError, match=message):
        LinearClassifier().fit(x, labels)


def test_bad_use_is_named():
    model = LinearClassifier(loss="hinge", epochs=1).fit(POINTS, LABELS)
    with pytest.raises(ValueError, match="expected 2"):
        model.predict([[1, 2, 3]])
    with pytest.raises(ValueError, match="not probabilities"):
        model.predict_proba(POINTS)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_defaults_come_within_a_thousandth_of_the_minimum_on_cifar10(cifar10, seed):
    x, labels = image_features(cifar10.train_images), cifar10.train_labels
    model = LinearClassifier(reg=0.005, seed=seed).fit(x, labels)
    assert len(model.loss_history_) == 2 * 196  # two epochs, and no more passes
    value = LOSSES["softmax"](model.decision_function(x), labels)[0]
    assert 1.74688 < value + 0.005 * np.sum(model.weights_**2) < 1.001 * 1.74689
    test = image_features(cifar10.test_images), cifar10.test_labels
    assert model.score(*test) == pytest.approx(0.411, abs=0.004)


@pytest.mark.slow
@pytest.mark.parametrize(("loss", "least"), [("softmax", 0.405), ("hinge", 0.39)])
def test_defaults_work_on_the_raw_bytes_of_cifar10(cifar10, loss, least):
    model = LinearClassifier(loss=loss).fit(cifar10.train_images, cifar10.train_labels)
    assert model.score(cifar10.test_images, cifar10.test_labels) > least
