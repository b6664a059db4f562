"""Figures for the data-driven approach: its three steps, learned rules, and uncertain accuracy."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from pixlearn.datasets.dataset import Dataset
from pixlearn.plots.drawing.images import image_grid
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BAD, BLUE, INK, MUTED, ORANGE, PANEL, SMALL


def three_steps(data: Dataset) -> None:
    """Show how training images become a model, and how validation images measure it."""
    train, validation = data.split()
    fig, ax = figure(height=2.9)
    for x, title in ((1.5, "1  Collect"), (5.65, "2  Train"), (9.1, "3  Evaluate")):
        ax.text(x, 4.1, title, size=12.5, weight=600, ha="center")
    for y, name, color, images, labels in (
        (2.6, "Training set", BLUE, train.images, train.labels),
        (0.6, "Validation set", ORANGE, validation.images, validation.labels),
    ):
        ax.text(1.5, y + 1.02, name, color=color, weight=600, ha="center")
        for i, label in enumerate((3, 7, 8)):
            ax.imshow(images[labels == label][0], extent=(i + 0.05, i + 0.95, y, y + 0.9))
            ax.text(i + 0.5, y - 0.3, data.class_names[label], size=SMALL, ha="center")
    _draw_box(ax, 5.65, 3.05, "fit", BLUE)
    _draw_box(ax, 5.65, 1.05, "predict", BLUE)
    _draw_box(ax, 9.1, 1.05, "compare", ORANGE)
    _draw_arrow(ax, (3.05, 3.05), (4.85, 3.05), "images\nand labels")
    _draw_arrow(ax, (3.05, 1.05), (4.85, 1.05), "images only")
    _draw_arrow(ax, (6.45, 1.05), (8.3, 1.05), "predictions")
    _draw_arrow(ax, (5.65, 2.62), (5.65, 1.48))
    ax.text(5.77, 2.05, "model", color=MUTED, size=SMALL, va="center")
    _draw_arrow(ax, (9.1, 1.48), (9.1, 2.8))
    ax.text(9.1, 3.05, "accuracy", size=12.5, weight=600, ha="center", va="center")
    ax.plot([1.5, 1.5, 9.1], [0.17, -0.1, -0.1], color=MUTED, linewidth=1.2)
    _draw_arrow(ax, (9.1, -0.1), (9.1, 0.62))
    ax.text(5.65, 0.02, "true labels", color=MUTED, size=SMALL, ha="center")
    ax.set(xlim=(0, 10), ylim=(-0.2, 4.4))
    ax.set_axis_off()
    show(fig)


def class_samples(data: Dataset, count: int) -> None:
    """Show the first `count` training images of each class, in a row."""
    rows = [np.flatnonzero(data.train_labels == c)[:count] for c in range(len(data.class_names))]
    image_grid(data.train_images[np.array(rows)], row_labels=data.class_names)


def one_per_class(images: Sequence[np.ndarray] | np.ndarray, names: Sequence[str]) -> None:
    """Show one image for each of ten classes, above its name."""
    grid = np.reshape(images, (2, 5, *images[0].shape))
    image_grid(grid, captions=np.reshape(names, (2, 5)))


def color_rules(rules: Mapping[tuple[int, ...], int], step: int, names: Sequence[str]) -> None:
    """Show the first colours that lead to each class. A colour is given in multiples of `step`."""
    shown = 10
    fig, ax = figure(height=3.7)
    for label in range(len(names)):
        boxes = [box for box, answer in rules.items() if answer == label]
        for i, box in enumerate(boxes[:shown]):
            color = np.minimum((np.array(box) + 0.5) * step / 256, 1)
            ax.barh(label, 0.92, left=i, height=0.84, color=tuple(color))
        if len(boxes) > shown:
            ax.text(shown + 0.1, label, f"and {len(boxes) - shown} more", color=MUTED, va="center")
    ax.set_yticks(range(len(names)), names)
    ax.set(xlim=(0, shown + 2.8), ylim=(len(names) - 0.5, -0.5), xticks=[], frame_on=False)
    ax.tick_params("y", length=0, pad=8, labelcolor=INK)
    show(fig)


def repeated_tests(shares: np.ndarray, intervals: np.ndarray, overall: float) -> None:
    """Show the (T,) accuracies and (T, 2) intervals of small sets against one large one."""
    fig, ax = figure(height=3)
    for i, (share, (low, high)) in enumerate(zip(shares, intervals, strict=True), 1):
        color, marker = (BLUE, "o") if low <= overall <= high else (BAD, "X")
        ax.plot([i, i], [low, high], color=color, linewidth=1.3, alpha=0.7)
        ax.plot(i, share, marker, color=color, markersize=4.5 if marker == "o" else 7)
    ax.axhline(overall, color=INK, linewidth=1, linestyle="--")
    ax.text(1.01, overall, "all\nimages", va="center", transform=ax.get_yaxis_transform())
    ax.set(xlabel="Small set number", ylabel="Accuracy", xlim=(0, len(shares) + 1))
    ax.yaxis.set_major_formatter("{x:.0%}")
    show(fig)


def _draw_box(ax: Axes, x: float, y: float, text: str, color: str) -> None:
    corner = (x - 0.62, y - 0.25)
    ax.add_patch(FancyBboxPatch(corner, 1.24, 0.5, "round,pad=0.12", fc=PANEL, ec=color, lw=1.5))
    ax.text(x, y, text, size=12.5, weight=600, ha="center", va="center")


def _draw_arrow(
    ax: Axes, start: tuple[float, float], end: tuple[float, float], text: str = ""
) -> None:
    style = {"arrowstyle": "-|>", "color": MUTED, "linewidth": 1.2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", end, start, arrowprops=style)
    ax.text((start[0] + end[0]) / 2, end[1] + 0.12, text, color=MUTED, size=SMALL, ha="center")
