"""Figures for the visual viewpoint: templates, and experiments on what they respond to."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from pixlearn.plots.drawing.images import draw_image
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BLUE, GRID, INK, MUTED, SMALL, WIDTH

# What to point at in the CIFAR-10 checkpoint: the words, where they go, and the (x, y) they mean.
_LANDMARKS: dict[str, list[tuple[str, tuple[float, float], tuple[float, float]]]] = {
    "horse": [
        ("a head", (5, -2.5), (5.5, 7)),
        ("another head", (25, -2.5), (26, 7)),
        ("legs", (7, 35), (9.5, 19)),
        ("grass", (21, 35), (17, 24)),
    ],
    "automobile": [
        ("windows", (9, -2.5), (14, 8)),
        ("purple body", (25, -2.5), (24, 15)),
        ("tyres and shadow", (15.5, 35), (12, 24)),
    ],
}


def gallery(pictures: np.ndarray, names: Sequence[str]) -> None:
    """Show ten templates in two rows, pixel by pixel."""
    fig, axes = figure(2, 5, height=2.95)
    for ax, picture, name in zip(axes.flat, pictures, names, strict=True):
        draw_image(ax, picture, name)
    show(fig)


def horse_and_car(pictures: np.ndarray, names: Sequence[str]) -> None:
    """Show two of the checkpoint's templates, large and smoothed, with their parts named."""
    fig, axes = figure(1, 2, height=3.9)
    for ax, (name, landmarks) in zip(axes, _LANDMARKS.items(), strict=True):
        _draw_smooth(ax, pictures[names.index(name)])
        pointer = {"arrowstyle": "-", "color": INK, "linewidth": 1, "shrinkB": 0}
        for text, place, point in landmarks:
            ax.annotate(
                text, point, place, arrowprops=pointer, size=SMALL, ha="center", va="center"
            )
            ax.plot(*point, "o", color="white", markeredgecolor="black", markersize=5)
        ax.set(title=f"The {name} template", ylim=(36.5, -4.5))
    show(fig)


def cause_and_template(trials: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """Show, for each trial's (training images, template), a few of the first over the second."""
    fig, axes = figure(2, len(trials), height=2.75, height_ratios=[1, 4], squeeze=False)
    for (above, below), (title, (images, picture)) in zip(axes.T, trials.items(), strict=True):
        draw_image(above, np.hstack(list(images[:4])), title)
        _draw_smooth(below, picture)
    show(fig)


def verdicts(
    groups: Mapping[str, np.ndarray],
    scores: Mapping[str, Mapping[str, np.ndarray]],
    names: Sequence[str],
    label: int,
) -> None:
    """Show how one or more models judge each group of images.

    Args:
        groups: Named (N, H, W, 3) images. They show the same scenes, and a typical one is drawn.
        scores: For each named model, the (N, C) scores that it gives to each group.
        names: The C class names.
        label: The class whose score, and whose share of the predictions, is shown.
    """
    first = next(iter(groups.values()))
    typical = np.abs(first - first.mean(axis=0)).sum(axis=(1, 2, 3)).argmin()
    step = WIDTH / len(groups)  # in inches, as every length here is
    side = min(1.2, 0.9 * step)
    heading = 0.35 if any(scores) else 0.0
    height = 0.3 + side + (heading + 1.0) * len(scores)
    tops = side + heading + (heading + 1.0) * np.arange(len(scores))
    fig, ax = figure(height=height, layout="none")
    for column, (group, images) in enumerate(groups.items()):
        x = (column + 0.5) * step
        ax.text(x, -0.08, group, weight=600, ha="center")
        ax.imshow(images[typical], extent=(x - side / 2, x + side / 2, side, 0))
        for top, found in zip(tops, scores.values(), strict=True):
            _draw_verdict(ax, x, top + 0.42, side, found[group], names, label)
    for top, model in zip(tops, scores, strict=True):
        ax.text((step - side) / 2, top - 0.03, model, color=BLUE, weight=600)
    ax.set(position=(0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height - 0.3, -0.3))
    ax.set_axis_off()
    show(fig)


def color_counts(
    images: np.ndarray, has_color: Mapping[str, np.ndarray], is_car: np.ndarray
) -> None:
    """Show three cars of each colour, and the share of cars and of other images that have it.

    Args:
        images: (N, H, W, 3) images.
        has_color: For each named colour, (N,) whether each image has it.
        is_car: (N,) whether each image shows a car.
    """
    fig, rows = figure(len(has_color), 2, height=1.2 * len(has_color), sharex="col", squeeze=False)
    for (examples, chart), (color, has) in zip(rows, has_color.items(), strict=True):
        for i, image in enumerate(images[np.flatnonzero(has & is_car)[:3]]):
            examples.imshow(image, extent=(i, i + 0.95, 0.95, 0))
        examples.set(xlim=(0, 3), ylim=(0.95, 0))
        examples.set_title(color, loc="left")
        examples.set_axis_off()
        shares = [has[is_car].mean(), has[~is_car].mean()]
        bars = chart.barh(["cars", "others"], shares, height=0.7, color=[BLUE, MUTED])
        chart.bar_label(bars, [f"{share:.0%}" for share in shares], padding=4)
        chart.set(xticks=[], xmargin=0.25, ylim=(1.6, -0.6))
        chart.spines["bottom"].set_visible(False)
        chart.tick_params("y", length=0, labelcolor=INK)
    show(fig)


def _draw_smooth(ax: Axes, picture: np.ndarray) -> None:
    ax.imshow(picture, interpolation="bicubic")
    ax.set_axis_off()


def _draw_verdict(
    ax: Axes, x: float, y: float, width: float, scores: np.ndarray, names: Sequence[str], label: int
) -> None:
    """Around (x, y), draw the share called `label`, its mean score, and the usual other answer."""
    predicted = scores.argmax(axis=1)
    share, left = float(np.mean(predicted == label)), x - width / 2
    ax.barh([y, y], [width, share * width], height=0.15, left=left, color=[GRID, BLUE])
    ax.text(x, y - 0.15, f"{share:.0%}", weight=600, ha="center")
    notes = [f"score {scores[:, label].mean():.1f}".replace("-", "−")]
    if (usual := int(np.bincount(predicted).argmax())) != label:
        notes.append(f"→ {names[usual]}")
    ax.text(x, y + 0.14, "\n".join(notes), color=MUTED, size=SMALL, ha="center", va="top")
