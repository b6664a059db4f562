"""Figures about training a linear classifier, and about the result."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.patches import Rectangle

from pixlearn.plots.drawing.annotations import note
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import AMOUNT, BLUE, COLORS, INK, MUTED, ORANGE


def race(guesses: Sequence[float], descent: Sequence[float]) -> None:
    """Show the loss of each random guess and the best so far, against gradient descent."""
    fig, ax = figure(height=3.1)
    tries, best = np.arange(1, len(guesses) + 1), np.minimum.accumulate(guesses)
    ax.plot(tries, guesses, ".", color=ORANGE, alpha=0.45, markeredgewidth=0, markersize=7)
    ax.step(tries, best, where="post", color=ORANGE)
    ax.plot(np.arange(1, len(descent) + 1), descent, color=BLUE)
    note(ax, "best random guess so far", (len(best), best[-1]), (-1, -14), ORANGE)
    note(ax, "gradient descent", (len(descent), descent[-1]), (-1, 30), BLUE)
    ax.set(xlabel="Weight matrices tried", ylabel="Loss", xlim=(0, 1.01 * len(guesses)))
    show(fig)


def paths(loss: Callable[[np.ndarray], float], routes: Mapping[str, np.ndarray]) -> None:
    """Show each named (steps, 2) route on a contour map of a loss with two weights."""
    visited = np.concatenate(list(routes.values()))
    middle, reach = (visited.max(0) + visited.min(0)) / 2, 0.62 * np.ptp(visited, axis=0).max()
    across, up = (np.linspace(value - reach, value + reach, 36) for value in middle)
    heights = np.array([[loss(np.array([u, v])) for u in across] for v in up])
    levels = heights.min() + np.ptp(heights) * np.linspace(0.04, 1, 13) ** 2
    fig, axes = figure(1, len(routes), height=3.6, sharey=True)
    for ax, (name, route), color in zip(axes, routes.items(), COLORS, strict=False):
        ax.contour(across, up, heights, levels, colors=[MUTED], linewidths=0.6, alpha=0.6)
        ax.plot(*route.T, color=color, marker="o", markersize=3.5, linewidth=1.3)
        ax.plot(*route[0], "o", color=INK)
        note(ax, "start", route[0], (0, 12))
        ax.set(title=name, xlabel="First weight", aspect="equal")
        ax.locator_params(integer=True)
    axes[0].set_ylabel("Second weight")
    show(fig)


def loss_curves(runs: Mapping[str, Sequence[float]]) -> None:
    """Show each named run's minibatch losses and their running mean, beside the starting loss."""
    fig, axes = figure(1, len(runs), height=2.8)
    start = next(iter(runs.values()))[0]
    lowest = min((min(run) for run in runs.values() if max(run) < 2 * start), default=0)
    for ax, (name, losses) in zip(axes, runs.items(), strict=True):
        ax.plot(losses, color=BLUE, alpha=0.3, linewidth=0.7)
        smooth = np.convolve(losses, np.ones(21) / 21, "valid")
        ax.plot(np.arange(len(smooth)) + 10, smooth, color=BLUE)
        ax.axhline(start, color=MUTED, linestyle="--", linewidth=1)
        rose = max(losses) >= 2 * start
        limits = (0, 1.05 * max(losses)) if rose else (0.97 * lowest, 1.08 * start)
        ax.set(title=name, xlabel="Step", xmargin=0, ylim=limits)
    axes[0].set_ylabel("Minibatch loss")
    show(fig)


def centering(
    steps: Sequence[float], raw: Sequence[float], centered: Sequence[float], start: float
) -> None:
    """Show the loss that each learning rate reaches from `start`, on raw and on centred pixels."""
    fig, ax = figure(height=3)
    ax.axhline(start, color=MUTED, linestyle="--", linewidth=1)
    for losses, color, marker in ((raw, ORANGE, "s"), (centered, BLUE, "o")):
        ax.plot(steps, losses, color=color, marker=marker)
    best = int(np.argmin(centered))
    note(ax, f"raw: at best {min(raw):.2f}", (steps[-1], start), (-1, -12), ORANGE)
    note(
        ax, f"centred: at best {centered[best]:.2f}", (steps[best], centered[best]), (-1, -14), BLUE
    )
    note(ax, "untrained", (steps[0], start), (1, 9), MUTED)
    low, fall = min(centered), start - min(centered)
    ax.set(xscale="log", xlabel="Learning rate", ylabel="Final validation loss")
    ax.set_ylim(low - 0.25 * fall, start + 0.35 * fall)
    ax.set_xticks(steps, [f"{step:g}" for step in steps])
    ax.minorticks_off()
    show(fig)


def confusion(counts: np.ndarray, names: Sequence[str]) -> None:
    """Show a confusion matrix, with each row as percentages of its true class."""
    shares = 100 * counts / counts.sum(axis=1, keepdims=True)
    fig, ax = figure(height=5.3)
    ax.imshow(np.sqrt(shares), cmap=AMOUNT, vmin=1, vmax=1.25 * np.sqrt(shares.max()))
    for (row, column), share in np.ndenumerate(shares):
        weight = 600 if row == column else 400
        ax.text(column, row, f"{share:.0f}", weight=weight, ha="center", va="center_baseline")
    for index in range(len(names)):
        ax.add_patch(Rectangle((index - 0.5, index - 0.5), 1, 1, fill=False, clip_on=False))
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(names)), names)
    ax.tick_params(length=0, labelcolor=INK)
    ax.set(xlabel="Predicted class", ylabel="True class")
    ax.spines[:].set_visible(True)
    show(fig)
