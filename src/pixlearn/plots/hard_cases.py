"""Figures about two classes that no line can separate, and about the ways round that."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import ConvexHull

from pixlearn.datasets.toys import Points
from pixlearn.metrics import accuracy
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.plane import draw_points, draw_regions, frame_plane
from pixlearn.plots.drawing.style import COLORS, INK, SMALL

type Rule = Callable[[np.ndarray], np.ndarray]  # gives a label or a number to each of (N, 2) points

CLASS_NAMES = ("class 0", "class 1")


def cases(named: Mapping[str, Points]) -> None:
    """Show each named set of labelled points."""
    fig, axes = figure(1, len(named), height=2.65)
    for ax, (name, case) in zip(axes, named.items(), strict=True):
        frame_plane(ax, name)
        ax.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        draw_points(ax, *case, CLASS_NAMES, size=14)
    handles, names = axes[0].get_legend_handles_labels()
    fig.legend(handles, names, loc="outside lower center", ncols=2, markerscale=1.7)
    show(fig)


def rubber_bands(named: Mapping[str, Points]) -> None:
    """Show each named set of labelled points with the convex hull of each class."""
    fig, axes = figure(1, len(named), height=2.3)
    for ax, (name, (points, labels)) in zip(axes, named.items(), strict=True):
        frame_plane(ax, name)
        draw_points(ax, points, labels, size=15)
        for label in (0, 1):
            members, color = points[labels == label], COLORS[label]
            corners = members[ConvexHull(members).vertices]
            ax.fill(*corners.T, facecolor=(color, 0.16), edgecolor=color, linewidth=1.6)
    show(fig)


def corrections(points: np.ndarray, labels: np.ndarray, history: np.ndarray) -> None:
    """Show a perceptron's first three corrections and its last, from its `history_`."""
    last = len(history) - 1
    steps = sorted({*range(1, min(last, 4)), last})
    fig, axes = figure(2, 2, height=5.4)
    for ax in axes.flat[len(steps) :]:
        ax.set_axis_off()
    for ax, step in zip(axes.flat, steps, strict=False):
        frame_plane(ax, f"After mistake {step}")
        _draw_line(ax, history[step])
        draw_points(ax, points, labels, size=18 if len(points) > 10 else 70)
        change = history[step] - history[step - 1]  # the offending point and a 1, times its sign
        ring = {"facecolor": "none", "edgecolor": INK, "linewidth": 1.5, "zorder": 4}
        ax.scatter(*change[:2] / change[2], s=130 if len(points) > 10 else 280, **ring)
        w1, w2, b = history[step].round(1) + 0.0  # adding zero turns −0 into 0
        ax.set_xlabel(f"w = ({w1:g}, {w2:g}),  b = {b:g}".replace("-", "−"), size=SMALL)
    show(fig)


def lifted(named: Mapping[str, Points], features: Mapping[str, Rule]) -> None:
    """Show each case with its own feature in place of the second coordinate."""
    fig, axes = figure(1, len(named), height=2.5)
    for ax, (name, (points, labels)) in zip(axes, named.items(), strict=True):
        heights = features[name](points)
        draw_points(ax, np.column_stack([points[:, 0], heights]), labels, size=15)
        low, high = sorted((heights[labels == label] for label in (0, 1)), key=np.mean)
        ax.axhline((low.max() + high.min()) / 2, color=INK, linewidth=1.2, zorder=4)
        ax.set(title=name, xlabel="$x_1$", xlim=(-3, 3), xticks=[-2, 0, 2])
        ax.locator_params("y", nbins=4)
    axes[0].set_ylabel("The new feature")
    show(fig)


def regions(
    train: Mapping[str, Points],
    test: Mapping[str, Points],
    methods: Mapping[str, Mapping[str, Rule]],
) -> None:
    """Show a row for each method and a column for each case: regions, points and test accuracy."""
    fig, rows = figure(len(methods), len(train), height=0.3 + 2.15 * len(methods), squeeze=False)
    for axes, (method, rules) in zip(rows, methods.items(), strict=True):
        for ax, (name, predict) in zip(axes, rules.items(), strict=True):
            frame_plane(ax, name if ax in rows[0] else "")
            draw_regions(ax, predict)
            draw_points(ax, *train[name], size=13)
            points, labels = test[name]
            ax.set_xlabel(f"{accuracy(predict(points), labels):.1%}", color=INK)
        axes[0].set_ylabel(method, color=INK, weight=600)
    show(fig)


def two_layers(hidden: Rule, weights: np.ndarray, names: Sequence[str], case: Points) -> None:
    """Show the four features that `hidden` computes, and the regions of their weighted sum."""
    fig, unused = figure(height=3.3)
    unused.remove()
    grid = fig.add_gridspec(2, 3, width_ratios=[1, 1, 2.2])
    axes = [fig.add_subplot(grid[cell]) for cell in np.ndindex(2, 2)]
    axes.append(fig.add_subplot(grid[:, 2]))
    x, y = np.meshgrid(np.linspace(-3, 3, 61), np.linspace(-3, 3, 61))
    values = hidden(np.column_stack([x.ravel(), y.ravel()]))
    for ax, name, value, weight in zip(axes, names, values.T, weights, strict=False):
        frame_plane(ax, f"{name} × {weight:g}".replace("-", "−"))
        heights, color = value.reshape(x.shape), COLORS[int(weight > 0)]
        for level in np.linspace(0, value.max(), 8, endpoint=False):  # each layer deepens the last
            ax.contourf(x, y, heights, [level + 1e-6, np.inf], colors=[color], alpha=0.14)
    frame_plane(axes[-1], "The sign of their sum")
    draw_regions(axes[-1], lambda points: (hidden(points) @ weights > 0).astype(int))
    draw_points(axes[-1], *case, size=15)
    show(fig)


def _draw_line(ax: Axes, line: np.ndarray) -> None:
    """Shade the two sides of the line (w₁, w₂, b)."""
    draw_regions(ax, lambda points: (points @ line[:2] + line[2] > 0).astype(int))
