"""Figures about derivatives, the chain rule and the gradient check."""

import numpy as np

from pixlearn.features import image_features
from pixlearn.gradients import numerical_gradient
from pixlearn.losses import hinge_loss, softmax_loss
from pixlearn.plots.drawing.annotations import note
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BLUE, GREEN, GRID, INK, MUTED, ORANGE, PANEL


def slices(images: np.ndarray, labels: np.ndarray) -> None:
    """Show each image's loss, and their mean, along one random line through the weights."""
    rows = image_features(images) - 0.5
    start, direction = np.random.default_rng(1).normal(0, 0.1, (2, 10, rows.shape[1]))
    distances = np.linspace(-4, 4, 81)
    tables = [rows @ (start + distance * direction).T for distance in distances]
    fig, axes = figure(1, 2, height=2.9)
    for ax, name, loss in zip(axes, ["Hinge", "Softmax"], [hinge_loss, softmax_loss], strict=True):
        each = [[loss(table[[i]], labels[[i]])[0] for i in range(len(rows))] for table in tables]
        ax.plot(distances, each, color=MUTED, linewidth=0.9)
        ax.plot(distances, np.mean(each, axis=1), color=BLUE, linewidth=3)
        ax.set(title=f"{name} loss", xlabel="Distance along the line")
        ax.set_ylim(0)
    show(fig)


def derivative() -> None:
    """Show w² near w = 3, with the slope over a step of 1 and the derivative."""
    fig, ax = figure()
    w, ends = np.linspace(1, 4.8), np.array([1.9, 4.8])
    ax.plot(w, w**2, color=BLUE)
    ax.plot(ends, 9 + 7 * (ends - 3), "--", color=ORANGE, linewidth=1.5)
    ax.plot(ends, 9 + 6 * (ends - 3), color=GREEN, linewidth=1.5)
    ax.plot([3, 4], [9, 16], "o", color=INK, markersize=7)
    note(ax, "L = w²", (1.3, 1.7), (0, 18), BLUE)
    note(ax, "step of 1: slope 7", (4, 16), (-12, 10), ORANGE)
    note(ax, "derivative: slope 6", (3.3, 10.8), (8, -12), GREEN)
    ax.set(xlabel="Weight, w", ylabel="Loss, L", xticks=[1, 2, 3, 4], yticks=[0, 4, 9, 16])
    show(fig)


def step_sizes(weights: np.ndarray, x: np.ndarray) -> None:
    """Show the error of the numerical gradient of one example's softmax loss against h."""
    exact = np.outer(softmax_loss([weights @ x], [0])[1], x)
    powers = np.arange(-13, 0)
    errors = []
    for h in 10.0**powers:
        measured = numerical_gradient(lambda w: softmax_loss([w @ x], [0])[0], weights, h=h)
        errors.append(np.abs(measured - exact).max())
    fig, ax = figure(height=3)
    ax.plot(10.0**powers, errors, color=BLUE, marker="o")
    note(ax, "too small:\nrounding errors", (1e-12, max(errors)), (22, -12))
    note(ax, "too large", (3e-2, max(errors)), (-10, -5))
    ax.set(xscale="log", yscale="log", xlabel="Step, h", ylabel="Error")
    ax.set(xticks=10.0 ** powers[::4], yticks=[1e-10, 1e-6, 1e-2])
    ax.minorticks_off()
    show(fig)


def chain(first: float, second: float) -> None:
    """Show a weight, a score and the loss, with the slope of each link and of the whole chain."""
    fig, ax = figure(height=2.1)
    box = {"boxstyle": "round,pad=0.5", "facecolor": PANEL, "edgecolor": GRID}
    for place, name in enumerate(["weight\nW₁₁", "score\ns₁", "loss\nL"]):
        ax.text(place, 0, name, ha="center", va="center", size=15, bbox=box)
    for place, slope in enumerate([first, second]):
        arrow = {"arrowstyle": "-|>", "color": BLUE, "linewidth": 2}
        ax.annotate("", (place + 0.78, 0), (place + 0.24, 0), arrowprops=arrow)
        note(ax, f"slope {slope}".replace("-", "−"), (place + 0.5, 0), (0, 14), BLUE)
    arc = arrow | {"color": ORANGE, "connectionstyle": "arc3,rad=0.17"}
    ax.annotate("", (2, -0.42), (0, -0.42), arrowprops=arc)
    product = f"slope {first} × ({second}) = {first * second}".replace("-", "−")
    note(ax, product, (1, -1.1), (0, 0), ORANGE)
    ax.set(xlim=(-0.25, 2.2), ylim=(-1.25, 0.5))
    ax.set_axis_off()
    show(fig)


def kink() -> None:
    """Show a centred difference that crosses the corner of max(0, z)."""
    fig, ax = figure(height=2.5)
    z, h = -0.25, 1
    ax.plot([-2, 0, 1.6], [0, 0, 1.6], color=BLUE)
    ax.plot([z - h, z + h], [0, z + h], "s--", color=ORANGE, linewidth=1.5)
    ax.plot(z, 0, "o", color=INK, markersize=8)
    note(ax, "max(0, z)", (1.3, 1.3), (-10, 6), BLUE)
    note(ax, "measured slope", (-0.2, 0.4), (-6, 12), ORANGE)
    note(ax, "kink", (0, 0), (12, -2))
    ax.set_xticks([z - h, z, z + h], ["z − h", "z", "z + h"])
    ax.set(yticks=[0], ylim=(-0.2, 1.7))
    show(fig)
