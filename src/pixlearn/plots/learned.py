"""A pretrained network, and what its features do for neighbours and for softmax."""

from collections.abc import Mapping, Sequence

import numpy as np

from pixlearn.datasets.dataset import Examples
from pixlearn.plots.drawing.images import draw_image, image_grid
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BLUE, COLORS, GRID, INK, MARKERS, MUTED, PANEL
from pixlearn.pretrained import INPUT_SIZE
from pixlearn.pretrained.describe import central_square
from pixlearn.pretrained.weights import BLOCKS, PATCH

SHOWN = 5  # images in a row


def network_steps(photo: np.ndarray) -> None:
    """Show a photo cut into patches, beside the steps that turn them into features."""
    fig, (left, right) = figure(1, 2, height=3.2, width_ratios=[1, 1.15])
    draw_image(left, central_square(photo, INPUT_SIZE), f"{(INPUT_SIZE // PATCH) ** 2} patches")
    borders = np.arange(PATCH, INPUT_SIZE, PATCH) - 0.5
    for draw_lines in (left.hlines, left.vlines):
        draw_lines(borders, -0.5, INPUT_SIZE - 0.5, color="white", linewidth=1)

    steps = [
        (0.88, "A linear layer\nfor each patch", GRID),
        (0.48, f"{BLOCKS} times:\nattention,\nthen two layers", GRID),
        (0.1, "384 features", BLUE),
    ]
    arrow = {"arrowstyle": "-|>", "color": MUTED, "shrinkA": 5, "shrinkB": 5}
    previous = None
    for height, text, outline in steps:
        box = {"boxstyle": "round,pad=0.5", "facecolor": PANEL, "edgecolor": outline}
        step = right.text(0.6, height, text, ha="center", va="center", bbox=box)
        start, frame = ((0.5, 0), previous) if previous else ((0, height), "data")
        end = (0.5, 1) if previous else (0, 0.5)
        right.annotate("", end, start, xycoords=step, textcoords=frame, arrowprops=arrow)
        previous = step
    right.set_axis_off()
    show(fig)


def similarity_bars(photos: Mapping[str, np.ndarray], similarities: Mapping[str, float]) -> None:
    """Show each named photo beside a bar of its cosine similarity to some other photo."""
    fig, (left, right) = figure(1, 2, height=0.6 + 0.55 * len(photos), width_ratios=[1, 6])
    for row, photo in enumerate(photos.values()):
        left.imshow(central_square(photo, 96), extent=(0, 0.92, row + 0.46, row - 0.46))
    bars = right.barh(list(photos), [similarities[name] for name in photos], 0.6, color=BLUE)
    for bar in bars:
        text, end = f"{bar.get_width():.2f}".replace("-", "−"), max(bar.get_width(), 0)
        right.text(end + 0.02, bar.get_center()[1], text, va="center")
    for ax in (left, right):
        ax.set_ylim(len(photos) - 0.5, -0.5)
    left.set_axis_off()
    right.set(xlabel="Cosine similarity", xticks=[0, 0.5, 1])
    right.set_xlim(right=1.1)
    right.tick_params("y", length=0, labelcolor=INK)
    show(fig)


def neighbors(
    train: Examples,
    queries: Examples,
    nearest: Mapping[str, np.ndarray],
    class_names: Sequence[str],
) -> None:
    """Show the first queries, and under each the training image that each method finds nearest."""
    found = np.array([positions[:SHOWN] for positions in nearest.values()])
    labels = np.vstack([queries.labels[:SHOWN], train.labels[found]])
    image_grid(
        [queries.images[:SHOWN], *train.images[found]],
        row_labels=["Image", *(name.replace(" ", "\n") for name in nearest)],
        captions=np.array(class_names)[labels],
        correct=np.vstack([np.full(SHOWN, None), labels[1:] == labels[0]]),
    )


def label_curves(counts: Sequence[int], curves: Mapping[str, Sequence[float]]) -> None:
    """Show each named curve of accuracy against the number of labels."""
    fig, ax = figure(height=3.6)
    for (name, accuracies), color, marker in zip(curves.items(), COLORS, MARKERS, strict=False):
        ax.plot(counts, accuracies, color=color, marker=marker, label=name)
    ax.set(xlabel="Labelled images", ylabel="Validation accuracy", xticks=counts, ylim=(0, 1.03))
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.grid(axis="y")
    fig.legend(loc="outside upper center", ncols=len(curves))
    show(fig)


def mistakes(examples: Examples, predicted: np.ndarray, class_names: Sequence[str]) -> None:
    """Show the first wrong predictions, or the first right ones if none is wrong."""
    correct, names = predicted == examples.labels, np.array(class_names)
    first = np.argsort(correct, kind="stable")[:SHOWN]
    image_grid(
        [examples.images[first]],
        column_labels=names[examples.labels[first]].tolist(),
        captions=[names[predicted[first]]],
        correct=[correct[first]],
    )
