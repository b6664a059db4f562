"""Figures about the nearest-neighbour classifier."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.patches import Rectangle

from pixlearn.datasets.dataset import Examples
from pixlearn.distances import difference, l1_distance, l2_distance
from pixlearn.plots.drawing.images import draw_image, draw_numbers, image_grid
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BLUE, MUTED, ORANGE


def distances_by_hand(query: np.ndarray, candidates: Mapping[str, np.ndarray]) -> None:
    """Show a tiny grey image minus each candidate, and the two distances that result."""
    count = len(candidates)
    fig, rows = figure(count, 4, height=1.75 * count, width_ratios=[5, 5, 5, 3], squeeze=False)
    for axes, (name, candidate) in zip(rows, candidates.items(), strict=True):
        draw_numbers(axes[0], query, "Query")
        draw_numbers(axes[1], candidate, f"Image {name}")
        draw_numbers(axes[2], difference(query, candidate), "Difference", color=BLUE)
        for ax, sign in zip(axes[1:3], "−=", strict=True):
            ax.text(-0.12, 0.5, sign, size=18, ha="center", va="center", transform=ax.transAxes)
        pair = query.ravel(), candidate.ravel()
        totals = f"L1 = {l1_distance(*pair):g}\nL2 = {l2_distance(*pair):g}"
        axes[3].text(0, 0.5, totals, size=14, va="center", linespacing=1.7)
        axes[3].set_axis_off()
    show(fig)


def wrap_around(first: np.ndarray, second: np.ndarray) -> None:
    """Show two byte images, their true difference, and what subtracting the bytes gives."""
    panels = {
        "Image": first,
        "Plus 3": second,
        "True\ndifference": np.abs(difference(first, second)).astype(np.uint8),
        "Difference\nin bytes": first - second,
    }
    fig, axes = figure(1, 4, height=2)
    for ax, (title, image) in zip(axes, panels.items(), strict=True):
        draw_image(ax, image, title)
        ax.add_patch(Rectangle((0, 0), 1, 1, fill=False, edgecolor=MUTED, transform=ax.transAxes))
    show(fig)


def nearest_images(
    queries: Examples, train: Examples, neighbors: np.ndarray, class_names: Sequence[str]
) -> None:
    """Show the first M queries, each beside the training images at its (M, k) `neighbors`."""
    names, count = np.array(class_names), len(neighbors)
    truth, found = queries.labels[:count, None], train.labels[neighbors]
    image_grid(
        np.concatenate([queries.images[:count, None], train.images[neighbors]], axis=1),
        column_labels=["Query", "Nearest", "2nd", "3rd", *(f"{n}th" for n in range(4, 21))],
        captions=names[np.hstack([truth, found])],
        correct=np.hstack([np.full(truth.shape, None), found == truth]),
        first_apart=True,
    )


def cost_curves(sizes: Sequence[int], fit: Sequence[float], predict: Sequence[float]) -> None:
    """Show the seconds that training and one prediction take against the training set's size."""
    fig, ax = figure(height=3)
    for name, seconds, color, marker in (
        ("predict one image", predict, ORANGE, "s"),
        ("train", fit, BLUE, "o"),
    ):
        times = 1000 * np.asarray(seconds)
        ax.plot(sizes, times, color=color, marker=marker, clip_on=False)
        end = sizes[-1], times[-1]
        ax.annotate(name, end, (-8, 8), textcoords="offset points", color=color, ha="right")
    ax.plot([0, sizes[-1]], [0, 1000 * predict[-1]], ":", color=MUTED, linewidth=1, zorder=1)
    ax.set(
        xlabel="Training images, N", ylabel="Milliseconds", xlim=0, ylim=(0, 1150 * max(predict))
    )
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.grid(axis="y")
    show(fig)
