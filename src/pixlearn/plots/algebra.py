"""Figures about the linear classifier as arithmetic: shapes, sums and scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle

from pixlearn.plots.drawing.annotations import signed
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import (
    BAD,
    BLUE,
    COLORS,
    GOOD,
    GRID,
    MARKERS,
    MUTED,
    ORANGE,
    PANEL,
    PAPER,
    SIGNED,
    SMALL,
    WIDTH,
)


def shapes(image: np.ndarray, scores: np.ndarray, names: Sequence[str]) -> None:
    """Show the shape of every term in Wx + b, for one image and its scores."""
    fig, ax = _sheet(3.75)
    classes, top, step = len(names), 0.62, 0.22
    middle = top + classes * step / 2
    for row, name in enumerate(names):
        y, color = top + row * step, BLUE if row == scores.argmax() else MUTED
        score = signed(scores[row], ".2f")
        for left, width, text in ((0.05, 2.0, ""), (3.5, 0.3, ""), (4.35, 0.62, score)):
            _box(ax, left, y, width, step, color, text, size=SMALL)
        _label(ax, 5.04, y + step / 2, name, color=color, size=SMALL, ha="left")
    _label(ax, 1.05, top + (scores.argmax() + 0.5) * step, "one row for each class", size=SMALL)

    ax.imshow(image.reshape(-1, 1, 3)[::8], extent=(2.55, 2.75, top + 3.1, top))
    ax.imshow(image, extent=(3.3, 4.05, top + 3.1, top + 2.35))
    _arrow(ax, (3.27, top + 2.72), (2.78, top + 2.72))
    _label(ax, 4.15, top + 2.72, "flatten the image", color=MUTED, ha="left")
    for x, sign in ((2.3, "×"), (3.13, "+"), (4.08, "=")):
        _label(ax, x, middle, sign, size=18)
    for x, title, shape in (
        (1.05, "Weights $W$", f"{classes} × {image.size:,}"),
        (2.65, "Pixels $x$", f"{image.size:,}"),
        (3.65, "Bias $b$", classes),
        (4.66, "Scores $s$", classes),
    ):
        _label(ax, x, 0.17, title, weight=600)
        _label(ax, x, 0.42, str(shape), color=MUTED)
    show(fig)


def worked_product(
    weights: np.ndarray, image: np.ndarray, bias: np.ndarray, names: Sequence[str]
) -> None:
    """Show Wx + b for a 2 × 2 grey image and three classes, with each row's sum written out."""
    fig, ax = _sheet(3.6)
    x, side, top = image.ravel(), 0.47, 0.42
    scores = weights @ x + bias
    for (row, column), value in np.ndenumerate(image):
        _pixel(ax, 3.6 + 0.36 * column, 1.87 + 0.32 * row, 0.34, value)
    _arrow(ax, (3.57, 2.1), (3.29, 2.1))
    _label(ax, 4.38, 2.2, "flatten the image", color=MUTED, ha="left")
    for row, value in enumerate(x):
        _pixel(ax, 2.8, top + row * side, side, value)

    for row, (name, color) in enumerate(zip(names, COLORS, strict=False)):
        y = top + row * side
        _label(ax, 0.44, y + side / 2, name, color=color, weight=600, ha="right")
        for column, weight in enumerate(weights[row]):
            _box(ax, 0.52 + column * side, y, side, side, color, signed(weight))
        _box(ax, 3.9, y, 0.55, side, color, signed(bias[row]))
        _box(ax, 5.05, y, 0.8, side, color, signed(scores[row]), weight=600)

        terms = [f"{w:g} × {value}" for w, value in zip(weights[row], x, strict=True)]
        total = "  +  ".join([*terms, f"{bias[row]:g}"]).replace("+  -", "−  ")
        line = 2.82 + 0.3 * row
        _label(ax, 0.44, line, name, color=color, weight=600, ha="right")
        _label(ax, 4.55, line, total, ha="right")
        _label(ax, 4.75, line, "=")
        _label(ax, 5.45, line, signed(scores[row]), color=color, weight=600)
    for left, sign in ((2.6, "×"), (3.58, "+"), (4.75, "=")):
        _label(ax, left, top + 1.5 * side, sign, size=18)
    titles = "Weights $W$", "Pixels $x$", "Bias $b$", "Scores $s$"
    for left, title in zip((1.46, 3.03, 4.17, 5.45), titles, strict=True):
        _label(ax, left, 0.2, title, weight=600)
    show(fig)


def score_table(
    images: np.ndarray, labels: np.ndarray, scores: np.ndarray, names: Sequence[str]
) -> None:
    """Show (N, C) scores as one column under each image, with the highest of each outlined."""
    top, step, pitch = 1.3, 0.27, 1.65
    fig, ax = _sheet(top + step * len(names) + 0.05)
    shades = SIGNED(0.5 + 0.3 * scores / np.abs(scores).max())
    for row, name in enumerate(names):
        _label(ax, 0.98, top + (row + 0.5) * step, name, ha="right")
    for i, (image, label) in enumerate(zip(images, labels, strict=True)):
        left, best = 1.06 + pitch * i, scores[i].argmax()
        ax.imshow(image, extent=(left, left + 0.9, top - 0.08, top - 0.98))
        _label(ax, left + 0.45, 0.16, names[label], weight=600)
        for row, score in enumerate(scores[i]):
            ax.add_patch(Rectangle((left, top + row * step), 0.9, step, facecolor=shades[i, row]))
            _label(ax, left + 0.68, top + (row + 0.5) * step, signed(score, ".2f"), ha="right")
        ax.add_patch(Rectangle((left, top + best * step), 0.9, step, fill=False, linewidth=1.6))
        text, ink = ("✓ right", GOOD) if best == label else ("✗ wrong", BAD)
        _label(ax, left + 0.94, top + (best + 0.5) * step, text, color=ink, ha="left")
        if best != label:
            _label(ax, left + 0.94, top + (label + 0.5) * step, "← true", color=MUTED, ha="left")
    show(fig)


def bias_trick(weights: np.ndarray, x: np.ndarray, bias: np.ndarray) -> None:
    """Show the bias as one more column of a small matrix, which meets a 1 at the end of x."""
    side, top = 0.45, 0.42
    fig, ax = _sheet(top + side * (len(x) + 1) + 0.05)
    extended, left = np.column_stack([weights, bias]), 0.4
    for (row, column), value in np.ndenumerate(extended):
        color = ORANGE if column == len(x) else BLUE
        _box(ax, left + column * side, top + row * side, side, side, color, signed(value))
    for row, value in enumerate(x):
        _pixel(ax, 3.35, top + row * side, side, value)
    _box(ax, 3.35, top + len(x) * side, side, side, ORANGE, "1", weight=600)
    _label(ax, 3.9, top + (len(x) + 0.5) * side, "always 1", color=ORANGE, ha="left")
    for row, score in enumerate(extended @ np.append(x, 1)):
        _box(ax, 4.6, top + row * side, 0.8, side, MUTED, signed(score), weight=600)
    for at, sign in ((3.0, "×"), (4.2, "=")):
        _label(ax, at, top + len(weights) * side / 2, sign, size=18)
    _label(ax, left + len(x) * side / 2, 0.2, "$W$", color=BLUE, size=14)
    _label(ax, left + (len(x) + 0.5) * side, 0.2, "$b$", color=ORANGE, size=14)
    _label(ax, 3.57, 0.2, "$x$", size=14)
    _label(ax, 5.0, 0.2, "The same scores", weight=600)
    show(fig)


def dimming(
    image: np.ndarray,
    sums: np.ndarray,
    bias: np.ndarray,
    names: Sequence[str],
    *,
    named: Sequence[str],
) -> None:
    """Show scores as an image fades to black, given its weighted sums Wx at full brightness."""
    fig, axes = figure(2, 2, height=4.1, height_ratios=[3.3, 1], sharex=True, sharey="row")
    levels = np.linspace(0, 1, 4)
    panels = {"Without the bias": 0 * bias, "With the bias": bias}
    for (ax, strip), (title, offset) in zip(axes.T, panels.items(), strict=True):
        scores = levels[:, None] * sums + offset
        ax.plot(levels, scores, color=GRID, linewidth=1.2)
        for name, color, marker in zip(named, COLORS, MARKERS, strict=False):
            ax.plot(levels, scores[:, names.index(name)], color=color, marker=marker, label=name)
        ax.set(title=title, xlim=(-0.16, 1.16), xticks=levels)
        ax.tick_params("x", labelbottom=True)
        ax.xaxis.set_major_formatter("{x:.0%}")
        for level, best in zip(levels, scores.argmax(axis=1), strict=True):
            strip.imshow(level * image / 255, extent=(level - 0.14, level + 0.14, 0, 0.28))
            tie = np.ptp(level * sums + offset) == 0
            _label(strip, level, -0.05, "a tie" if tie else names[best], size=SMALL)
        strip.set(ylim=(-0.1, 0.28), aspect="auto")
        strip.set_axis_off()
    axes[0, 0].set(ylabel="Score")
    axes[0, 0].legend(loc="upper left")
    show(fig)


def networks() -> None:
    """Show our classifier, AlexNet and ResNet-18 as chains of linear layers."""
    fig, ax = _sheet(3.55)
    chains = {"This lesson": (0, 1), "AlexNet": (5, 3), "ResNet-18": (17, 1)}
    for row, (name, (convolutions, full)) in enumerate(chains.items()):
        y, count = 0.6 + 1.05 * row, convolutions + full
        lefts = 0.75 + 0.25 * np.arange(count)
        _label(ax, 0.02, y - 0.48, name, weight=600, ha="left")
        _label(ax, 0.02, y, "image", color=MUTED, size=SMALL, ha="left")
        _arrow(ax, (0.55, y), (lefts[-1] + 0.38, y))
        _label(ax, lefts[-1] + 0.41, y, "scores", color=MUTED, size=SMALL, ha="left")
        for layer, left in enumerate(lefts):
            _layer(ax, left, y, 0.5, is_full=layer >= convolutions)
        if name == "ResNet-18":
            for left in lefts[1:-1:2] - 0.05:
                ends = left + 0.02, left + 0.48
                ax.plot(np.repeat(ends, 2), y - np.array([0, 0.34, 0.34, 0]), MUTED, linewidth=0.8)
    for left, text, is_full in ((0.75, "$Wx + b$", True), (2.1, "convolution", False)):
        _layer(ax, left, 3.33, 0.2, is_full=is_full)
        _label(ax, left + 0.24, 3.33, text, ha="left")
    ax.plot([3.7, 3.7, 4.0, 4.0], [3.42, 3.25, 3.25, 3.42], color=MUTED, linewidth=0.8)
    _label(ax, 4.1, 3.33, "shortcut", ha="left")
    show(fig)


def _sheet(height: float) -> tuple[Figure, Axes]:
    """Return a blank figure to draw on in inches, measured from its top left corner."""
    fig, ax = figure(height=height, layout="none")
    ax.set(position=(0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
    ax.set_axis_off()
    return fig, ax


def _label(ax: Axes, x: float, y: float, text: str, **style: Any) -> None:
    ax.text(x, y, text, **{"ha": "center", "va": "center_baseline", **style})


def _box(
    ax: Axes, x: float, y: float, width: float, height: float, color: str, text: str, **style: Any
) -> None:
    fill = PANEL if color == MUTED else f"{color}38"
    ax.add_patch(Rectangle((x, y), width, height, facecolor=fill, edgecolor=PAPER, linewidth=1.5))
    _label(ax, x + width / 2, y + height / 2, text, **style)


def _pixel(ax: Axes, x: float, y: float, side: float, value: int) -> None:
    ax.add_patch(Rectangle((x, y), side, side, facecolor=str(value / 255), edgecolor=GRID))
    _label(ax, x + side / 2, y + side / 2, str(value), color="white" if value < 125 else "black")


def _layer(ax: Axes, x: float, middle: float, height: float, *, is_full: bool) -> None:
    fill = BLUE if is_full else PANEL
    corner = x, middle - height / 2
    ax.add_patch(Rectangle(corner, 0.16, height, facecolor=fill, edgecolor=BLUE, zorder=3))


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    ax.add_patch(FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=11, color=MUTED))
