"""Labelled points in the plane, and the regions that a classifier gives to each class."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy  # its parts load when they are first used
from matplotlib.axes import Axes

from pixlearn.plots.drawing.style import COLORS, MARKERS, PAPER


def frame_plane(ax: Axes, title: str = "", *, limit: float = 3) -> None:
    """Make `ax` a framed square that runs from -limit to limit both ways."""
    ax.set(xlim=(-limit, limit), ylim=(-limit, limit), aspect="equal", title=title)
    ax.spines[:].set_visible(True)
    ax.set(xticks=[], yticks=[])


def draw_points(
    ax: Axes, points: np.ndarray, labels: np.ndarray, names: Sequence[str] = (), *, size: float = 22
) -> None:
    """Draw (N, 2) points with a colour and a shape for each label from 0 to 4."""
    for label in np.unique(labels):
        ax.scatter(
            points[labels == label, 0],
            points[labels == label, 1],
            s=size,
            color=COLORS[label],
            marker=MARKERS[label],
            edgecolor=PAPER,
            linewidth=0.5,
            label=names[label] if names else None,
            zorder=3,
        )


def draw_regions(
    ax: Axes, predict: Callable[[np.ndarray], np.ndarray], *, resolution: int = 240
) -> None:
    """Shade what is in view in `ax` by the label that `predict` gives to (N, 2) points there."""
    x, y = np.meshgrid(
        np.linspace(*ax.get_xlim(), resolution), np.linspace(*ax.get_ylim(), resolution)
    )
    predicted = predict(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    for label in np.unique(predicted):
        # A slight blur softens the grid's staircase.
        inside = scipy.ndimage.gaussian_filter((predicted == label) * 1.0, 0.8)
        ax.contourf(x, y, inside, [0.5, 2], colors=[COLORS[label]], alpha=0.2)
        if inside.min() < 0.5 < inside.max():
            ax.contour(x, y, inside, [0.5], colors=[COLORS[label]], linewidths=0.6, alpha=0.7)


def draw_zero_line(
    ax: Axes, normal: np.ndarray, bias: float, color: str, *, style: str = "-", width: float = 1.8
) -> np.ndarray:
    """Draw where normal · x + bias is 0, and return the point of it closest to the origin."""
    foot = -bias * normal / (normal @ normal)
    along = normal[::-1] * [-1, 1] / np.linalg.norm(normal)
    ends = np.array([foot - 100 * along, foot + 100 * along])
    ax.plot(*ends.T, color=color, linestyle=style, linewidth=width, scalex=False, scaley=False)
    return foot
