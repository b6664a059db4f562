"""The two labs on points in the plane: nearest neighbours, and linear classifiers."""

import numpy as np
from matplotlib.axes import Axes

from pixlearn._support.validation import check_option
from pixlearn.datasets import toys
from pixlearn.neighbors import KNNClassifier
from pixlearn.plots.drawing.output import Lab, figure, show
from pixlearn.plots.drawing.plane import draw_points, draw_regions, draw_zero_line, frame_plane
from pixlearn.plots.drawing.style import COLORS, MUTED
from pixlearn.two_layer import forward

LIMIT = 3  # both labs show the square from -LIMIT to LIMIT

# The first two or three clouds fill the square by themselves; the others move into the gaps.
CLOUD_CENTERS = np.array([[-1.2, 0.7], [1.2, 0.8], [0.0, -1.2], [-1.8, -1.6], [1.9, -1.5]])

# One row per class: the weights of x₁ and x₂, of up to three extra features, and the bias.
THREE_LINES = [[-0.3, 1.0, 0, 0, 0, -0.7], [-0.7, -0.7, 0, 0, 0, -0.5], [1.0, -0.2, 0, 0, 0, -0.7]]
TWO_LINES = [[0.9, 0.4, 0, 0, 0, -0.6], [-0.7, -0.7, 0, 0, 0, -0.4], [0.0] * 6]

PRESET_AT_START = {"blobs": "blobs", "xor": "xor", "hinge": "blobs", "hidden": "ring"}
HIDDEN_UNITS = 16


def knn() -> None:
    """Show the kNN playground: three overlapping classes, with k = 1."""
    train, held_out = _clouds(20, seed=1), _clouds(100, seed=100)
    points, labels = _split(train[train[:, 2] < 3])
    model = KNNClassifier(k=1).fit(points, labels)
    share = model.score(*_split(held_out[held_out[:, 2] < 3]))

    fig, ax = figure(width=4.6, height=4.6)
    frame_plane(ax, f"k = 1 gets {share:.0%} of validation points right", limit=LIMIT)
    draw_regions(ax, model.predict)
    draw_points(ax, points, labels)

    state = {"k": 1, "metric": "l2", "ties": "nearest", "classes": 3, "heldOut": False}
    state |= {"tool": "query", "points": train.tolist()}
    show(fig, lab=Lab("knn", {"state": state, "heldOut": held_out.tolist()}))


def linear(*, start: str = "blobs") -> None:
    """Show the linear playground.

    Args:
        start: "blobs" for three blobs, "xor" for the quadrants, "hinge" for the blobs with the
            hinge loss, or "hidden" for the ring and a network with a hidden layer.
    """
    check_option(start, "start", PRESET_AT_START)
    presets: dict[str, dict] = {
        "blobs": {"points": _join(*toys.blobs(60, seed=0)).tolist(), "weights": THREE_LINES},
        "xor": {"points": _join(*toys.xor(100, seed=0)).tolist(), "weights": TWO_LINES},
        "ring": {"points": _join(*toys.ring(150, seed=0)).tolist(), "weights": TWO_LINES},
        "modes": {"points": _join(*toys.three_modes(100, seed=0)).tolist(), "weights": TWO_LINES},
    }
    preset = PRESET_AT_START[start]
    networks = [_random_network(seed) for seed in range(6)]
    points, labels = _split(np.array(presets[preset]["points"]))
    classes = labels.max() + 1

    fig, ax = figure(width=4.6, height=4.6)
    if start == "hidden":
        first, second = networks[0]
        _draw_network(ax, np.array(first), np.array(second)[:classes])
    else:
        _draw_linear(ax, np.array(presets[preset]["weights"])[:classes])
    draw_points(ax, points, labels)

    state = {"preset": preset, "tool": 0, "learningRate": 0.1, "reg": 0, **presets[preset]}
    state |= {"model": "network" if start == "hidden" else "linear"}
    state |= {"loss": "hinge" if start == "hinge" else "softmax"}
    state |= {"units": HIDDEN_UNITS, "start": 0, "network": networks[0]}
    data = {"start": start, "state": state, "presets": presets, "networks": networks}
    show(fig, lab=Lab("linear", data))


def _random_network(seed: int) -> list[list[list[float]]]:
    """Return two layers of random weights, for three classes. Each row ends with its bias."""
    rng = np.random.default_rng(seed)
    layers = rng.normal(0, 0.7, (HIDDEN_UNITS, 3)), rng.normal(0, 0.2, (3, HIDDEN_UNITS + 1))
    return [layer.round(2).tolist() for layer in layers]


def _draw_linear(ax: Axes, rows: np.ndarray) -> None:
    weights, bias = rows[:, :2], rows[:, -1]
    frame_plane(ax, "Regions, zero lines and normals", limit=LIMIT)
    draw_regions(ax, lambda x: (x @ weights.T + bias).argmax(axis=1))
    for normal, offset, color in zip(weights, bias, COLORS, strict=False):
        foot = draw_zero_line(ax, normal, offset, color, width=1.6)
        ax.annotate(
            "", tuple(foot + normal), tuple(foot), arrowprops={"color": color, "arrowstyle": "-|>"}
        )


def _draw_network(ax: Axes, first: np.ndarray, second: np.ndarray) -> None:
    def predict(x: np.ndarray) -> np.ndarray:
        _, scores = forward([first[:, :-1], first[:, -1], second[:, :-1], second[:, -1]], x)
        return scores.argmax(axis=1)

    frame_plane(ax, f"{len(first)} hidden units, before training", limit=LIMIT)
    draw_regions(ax, predict)
    for row in first:
        draw_zero_line(ax, row[:-1], row[-1], MUTED, width=0.4)


def _clouds(per_class: int, *, seed: int) -> np.ndarray:
    """Return (x, y, label) rows from five overlapping Gaussian clouds."""
    labels = np.arange(per_class * len(CLOUD_CENTERS)) % len(CLOUD_CENTERS)
    return _join(np.random.default_rng(seed).normal(CLOUD_CENTERS[labels], 0.85), labels)


def _join(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return (x, y, label) rows, as the labs keep them: in view, and to two decimals."""
    rows = np.column_stack([points.round(2), labels])
    return rows[np.abs(points).max(axis=1) < LIMIT - 0.05]


def _split(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return rows[:, :2], rows[:, 2].astype(int)
