"""Figures about k nearest neighbours: the vote, its regions, its two distances and its ties."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.patches import Circle

from pixlearn.datasets.toys import Points
from pixlearn.distances import METRICS
from pixlearn.neighbors import KNNClassifier
from pixlearn.plots.drawing.annotations import percent_axis
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.plane import draw_points, draw_regions, frame_plane
from pixlearn.plots.drawing.style import (
    BLUE,
    COLORS,
    INK,
    MARKERS,
    MUTED,
    ORANGE,
    PAPER,
    SMALL,
    WIDTH,
)

SHAPES = ("circle", "square", "triangle", "diamond", "plus")


def ballots(points: np.ndarray, labels: np.ndarray, query: np.ndarray, ks: Sequence[int]) -> None:
    """Show, for each k, the points that vote on `query` and the class that they choose."""
    fig, axes = figure(1, len(ks), height=2.5, squeeze=False)
    for ax, k in zip(axes[0], ks, strict=True):
        knn = KNNClassifier(k).fit(points, labels)
        (distances,), (voters,) = knn.kneighbors([query])
        winner = knn.predict([query])[0]
        frame_plane(ax, f"k = {k}")
        color = COLORS[winner]
        ax.add_patch(Circle(tuple(query), distances[-1], fc=(color, 0.14), ec=color, lw=1.2))
        for voter in points[voters]:
            ax.plot(*np.transpose([query, voter]), color=MUTED, linewidth=0.9)
        draw_points(ax, points, labels, size=45)
        ax.scatter(*query, s=190, marker="*", color=INK, edgecolor=PAPER, linewidth=0.5, zorder=4)
        votes = np.sum(labels[voters] == winner)
        ax.set_xlabel(f"{SHAPES[winner]} wins: {votes} of {k}", color=INK)
    show(fig)


def regions(train: Points, ks: Sequence[int]) -> None:
    """Show kNN's decision regions for each k."""
    side = min(WIDTH / len(ks), 2.6)  # of one panel, in inches
    fig, axes = figure(1, len(ks), height=0.3 + side, squeeze=False)
    for ax, k in zip(axes[0], ks, strict=True):
        frame_plane(ax, f"k = {k}")
        draw_regions(ax, KNNClassifier(k).fit(*train).predict, resolution=150)
        draw_points(ax, *train, size=8 * side)
    show(fig)


def fit_curves(ks: Sequence[int], training: Sequence[float], fresh: Sequence[float]) -> None:
    """Show accuracy against k, on the training points and on `fresh` validation points."""
    fig, ax = figure(height=3)
    ax.plot(ks, training, color=BLUE, marker="o", label="Training accuracy")
    ax.plot(ks, fresh, color=ORANGE, marker="s", label="Validation accuracy")
    ax.legend()
    ax.set(xscale="log", xlabel="Neighbours, k (logarithmic scale)", ylabel="Accuracy")
    ax.set_xticks(ks, map(str, ks))
    ax.minorticks_off()
    percent_axis(ax)
    show(fig)


def balls(first: Sequence[float], second: Sequence[float]) -> None:
    """Show, for each metric, the balls around two points and the border where they meet."""
    pair, labels = np.array([first, second]), np.arange(2)
    grid = np.stack(np.meshgrid(np.linspace(-3, 3, 241), np.linspace(-3, 3, 241)), axis=-1)
    x, y = grid[..., 0], grid[..., 1]
    fig, axes = figure(1, 2, height=3.2)
    for ax, metric in zip(axes, ("l2", "l1"), strict=True):
        frame_plane(ax, f"{metric.upper()} distance")
        draw_regions(ax, KNNClassifier(metric=metric).fit(pair, labels).predict)
        distances = np.array([METRICS[metric](grid, point) for point in pair])
        for own, other, color in zip(distances, distances[::-1], COLORS, strict=False):
            nearer = np.ma.masked_where(own > other, own)
            ax.contour(x, y, nearer, np.arange(0.5, 7, 0.5), colors=[color], linewidths=0.7)
        ax.contour(x, y, distances[0] - distances[1], [0], colors=[INK], linewidths=1.8)
        draw_points(ax, pair, labels, size=70)
    show(fig)


def tie_rules(ks: Sequence[int], accuracies: Mapping[str, Sequence[float]]) -> None:
    """Show validation accuracy against k, with a curve for each tie rule."""
    fig, ax = figure()
    for (ties, shares), marker in zip(accuracies.items(), MARKERS, strict=False):
        ax.plot(ks, shares, marker=marker, label=f"Ties to the {ties}")
    ax.set(xlabel="Neighbours, k", ylabel="Validation accuracy", xticks=ks)
    ax.margins(y=0.15)
    ax.legend()
    percent_axis(ax)
    show(fig)


def tie_winners(winners: Mapping[str, np.ndarray], class_names: Sequence[str]) -> None:
    """Show how many tied votes each class wins under each named rule."""
    fig, axes = figure(1, len(winners), height=3.3, sharex=True, sharey=True)
    names = [f"{name}  {label}" for label, name in enumerate(class_names)]
    for ax, (ties, labels), color in zip(axes, winners.items(), COLORS, strict=False):
        counts = np.bincount(labels, minlength=len(names))
        bars = ax.barh(names, counts, height=0.7, color=color, alpha=0.8)
        ax.bar_label(bars, fmt="{:,.0f}", padding=4, size=SMALL)
        ax.set(title=f"Ties to the {ties}", xticks=[], ylim=(len(names) - 0.4, -0.6))
        ax.margins(x=0.22)
        ax.spines["bottom"].set_visible(False)
        ax.tick_params("y", length=0, labelcolor=INK)
    show(fig)
