"""From a photo to what a classifier is given: a small square, edge directions and colours."""

from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from PIL import Image, ImageOps

from pixlearn.features import COLOR_LEVELS, color_histogram
from pixlearn.plots.drawing.images import draw_image
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import AMOUNT, BLUE, INK, MUTED, PANEL, PURPLE


def preparation(path: Path, prepared: np.ndarray) -> None:
    """Show a photo as it is stored, then upright with its central square, then as `prepared`."""
    with Image.open(path) as file:
        stored, upright = np.asarray(file), np.asarray(ImageOps.exif_transpose(file))
    images = [stored, upright, prepared]
    titles = [
        "As stored",
        "Turned upright, then cropped",
        "Shrunk to {} × {}".format(*prepared.shape),
    ]
    ratios = [image.shape[1] / image.shape[0] for image in images]
    fig, axes = figure(1, 3, height=2.5, width_ratios=ratios)
    for ax, image, title in zip(axes, images, titles, strict=True):
        draw_image(ax, image, title)
    height, width = upright.shape[:2]
    side = min(height, width)
    left, top = (width - side) // 2, (height - side) // 2
    shade = np.full((height, width, 4), [0, 0, 0, 0.6])
    shade[top : top + side, left : left + side] = 0
    axes[1].imshow(shade)
    show(fig)


def edge_directions(
    image: np.ndarray, strength: np.ndarray, cells: np.ndarray, chosen: tuple[int, int]
) -> None:
    """Show an image, its edge strengths, its (rows, columns, bins) histograms and a chosen one."""
    fig, axes = figure(height=4.3)
    axes.remove()
    panels = fig.subplot_mosaic("abc;ddd", height_ratios=[1.7, 1])
    draw_image(panels["a"], image, "Image")
    panels["b"].imshow(np.minimum(strength / np.quantile(strength, 0.98), 1), cmap=AMOUNT)
    panels["b"].set_title("Edge strength")
    panels["c"].set_title("Histograms")

    bins, side = cells.shape[2], len(image) / len(cells)
    angles = (np.arange(bins) + 0.5) * 180 / bins
    along = np.column_stack([-np.sin(np.radians(angles)), np.cos(np.radians(angles))])
    lengths = 0.47 * side * np.minimum(cells / np.quantile(cells.max(axis=2), 0.6), 1)
    strokes = []
    for row, column, direction in np.ndindex(cells.shape):
        center = (np.array([column, row]) + 0.5) * side - 0.5
        reach = lengths[row, column, direction] * along[direction]
        strokes.append([center - reach, center + reach])
    panels["c"].add_collection(LineCollection(strokes, colors=INK, linewidths=1.3))
    borders = np.arange(len(cells) + 1) * side - 0.5
    for name in "bc":
        ax = panels[name]
        ax.set(xlim=borders[[0, -1]], ylim=borders[[-1, 0]], aspect="equal", facecolor=PANEL)
        ax.set(xticks=borders, yticks=borders, axisbelow=False)
        ax.tick_params(length=0, labelbottom=False, labelleft=False)
        ax.grid()
    for name in "abc":
        corner = borders[chosen[1]], borders[chosen[0]]
        outline = Rectangle(corner, side, side, fill=False, ec=PURPLE, lw=2.2, zorder=3)
        panels[name].add_patch(outline)

    ax = panels["d"]
    ax.bar(angles, cells[chosen], width=0.85 * 180 / bins, color=BLUE, alpha=0.75)
    ax.set(xlim=(0, 180), yticks=[], ylabel="Strength")
    ax.set_xticks([0, 90, 180], ["0°\nvertical", "90°\nhorizontal", "180°\nvertical"])
    ax.set_title("Histogram of the outlined cell", loc="left")
    show(fig)


def color_counts(images: dict[str, np.ndarray]) -> None:
    """Show each named image beside the shares of the colours that occur in any of them."""
    shares = np.array([color_histogram(image) ** 2 for image in images.values()])
    present = np.flatnonzero(shares.any(axis=0))
    present = present[np.argsort(-shares[0, present], kind="stable")]
    levels = np.column_stack(np.unravel_index(present, (COLOR_LEVELS,) * 3))
    fig, axes = figure(len(images), 2, height=1.75 * len(images), width_ratios=[1, 3.6])
    for (left, right), (name, image), row in zip(axes, images.items(), shares, strict=True):
        draw_image(left, image, name)
        colors = (levels + 0.5) / COLOR_LEVELS
        right.bar(range(len(present)), row[present], color=colors, edgecolor=MUTED, linewidth=0.6)
        right.set(xticks=[], ylabel="Pixels", ylim=(0, 1.05 * shares.max()))
        right.yaxis.set_major_formatter("{x:.0%}")
        right.grid(axis="y")
    axes[-1, 1].set_xlabel(f"Colours that occur: {len(present)} of the {shares.shape[1]}")
    show(fig)
