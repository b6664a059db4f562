"""Figures about the semantic gap: an image's numbers, and how little they say about its meaning."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, ConnectionPatch, Rectangle
from matplotlib.patheffects import Normal, Stroke

from pixlearn.plots.drawing.images import draw_image
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BAD, BLUE, GOOD, INK, MUTED, PANEL, SMALL

# Marks on a photograph are the same in both themes, as the photograph is.
HIGHLIGHT = "#ffe14d"
OUTLINED = [Stroke(linewidth=3.6, foreground="black", alpha=0.55), Normal()]


def zoom(photo: np.ndarray, row: int, column: int, *, side: int = 5) -> None:
    """Zoom in twice on the square whose top left pixel is given, then show its three channels."""
    fig, unused = figure(height=4.4, layout="none")
    unused.remove()
    height, width = photo.shape[:2]
    whole, near, nearest = (
        fig.add_axes((left, 0.57, span, 0.36))
        for left, span in ((0.01, 0.397), (0.435, 0.264), (0.726, 0.264))
    )
    draw_image(whole, photo, f"{height} × {width} pixels")
    for outer, inner, margin in ((whole, near, 22), (near, nearest, 0)):
        top, left, size = max(row - margin, 0), max(column - margin, 0), side + 2 * margin
        crop = photo[top : top + size, left : left + size]
        inner.imshow(crop, extent=(left - 0.5, left + size - 0.5, top + size - 0.5, top - 0.5))
        inner.set_title(f"{size} × {size}")
        inner.set_axis_off()
        frame = Rectangle((left - 0.5, top - 0.5), size, size, fill=False, linewidth=1.6)
        outer.add_patch(frame).set_edgecolor(HIGHLIGHT)
        for y, corner in ((top - 0.5, 1), (top + size - 0.5, 0)):
            ray = ConnectionPatch(
                (left + size - 0.5, y), (0, corner), outer.transData, inner.transAxes
            )
            fig.add_artist(ray).set(color=HIGHLIGHT, linewidth=1)

    patch = photo[row : row + side, column : column + side]
    for channel, name in enumerate(("Red", "Green", "Blue")):
        ax = fig.add_axes((0.01 + 0.335 * channel, 0.005, 0.31, 0.423))
        draw_image(ax, patch * np.eye(3, dtype=np.uint8)[channel], f"{name}: channel {channel}")
        for (y, x), value in np.ndenumerate(patch[..., channel]):
            ax.text(x, y, str(value), color="white", size=SMALL, ha="center", va="center")
        middle = 0.165 + 0.335 * channel
        fig.add_artist(
            ConnectionPatch((middle, 0.525), (middle, 0.495), fig.transFigure, color=MUTED)
        )
    for start, end in (((0.835, 0.565), (0.835, 0.525)), ((0.835, 0.525), (0.165, 0.525))):
        fig.add_artist(ConnectionPatch(start, end, fig.transFigure, color=MUTED))
    show(fig)


def challenges(
    images: Mapping[str, np.ndarray], changes: Mapping[str, float], blank_change: float
) -> None:
    """Show altered photos, each over a bar of how far it moved, marked at a blank card's change."""
    rows = -(-len(images) // 3)
    fig, axes = figure(
        2 * rows, 3, height=2.05 * rows, height_ratios=[4, 0.8] * rows, squeeze=False
    )
    for ax in axes.flat:
        ax.set_axis_off()
    longest = 1.25 * max(blank_change, *changes.values())
    for picture, bar, name in zip(axes[::2].flat, axes[1::2].flat, images, strict=False):
        draw_image(picture, images[name], name)
        bar.barh(0, [longest, changes[name]], height=0.7, color=[PANEL, BLUE])
        bar.plot([blank_change] * 2, [-0.5, 0.5], color=INK, linewidth=1.6)
        bar.text(
            0.985 * longest, -0.04, f"{changes[name]:.0f}", ha="right", va="center", weight=600
        )
        bar.set(xlim=(0, longest), ylim=(-1, 0.5))
    show(fig)


def edges_and_corners(
    photo: np.ndarray, edges: np.ndarray, circles: np.ndarray, corners: np.ndarray
) -> None:
    """Show a photo's edges, then its (x, y, radius) circles and (x, y) corners on top of it."""
    fig, (left, right) = figure(1, 2, height=2.3)
    left.set_facecolor(PANEL)
    left.contourf(edges, [0.25, 2], colors=[INK])
    left.set(title="Edges", xticks=[], yticks=[], aspect="equal")
    left.spines[:].set_visible(False)
    left.invert_yaxis()
    draw_image(right, photo, "Circles and corners")
    _draw_circles(right, circles)
    right.scatter(*corners.T, marker="P", s=60, color="white", edgecolor="black", linewidth=0.7)
    show(fig)


def verdicts(
    images: Mapping[str, np.ndarray], faces: Mapping[str, tuple | None], cats: Sequence[str]
) -> None:
    """Show what a rule found in each image, and whether it was right to.

    Args:
        images: Photos by name.
        faces: For each name, None or (left eye, right eye, nose), each starting with x and y.
        cats: The names of the photos that really show a cat.
    """
    rows = -(-len(images) // 3)
    fig, axes = figure(rows, 3, height=1.9 * rows)
    for ax in axes.flat:
        ax.set_axis_off()
    for ax, (name, image) in zip(axes.flat, images.items(), strict=False):
        draw_image(ax, image, name)
        face = faces[name]
        if face is not None:
            _draw_circles(ax, np.array(face[:2]))
            x, y = np.array([part[:2] for part in (*face, face[0])]).T
            ax.plot(x, y, color=HIGHLIGHT, linewidth=1.6, path_effects=OUTLINED)
        mark, ink = ("✓", GOOD) if (face is not None) == (name in cats) else ("✗", BAD)
        text = f"{mark} {'no cat' if face is None else 'cat'}"
        ax.text(0.5, -0.04, text, color=ink, ha="center", va="top", transform=ax.transAxes)
    show(fig)


def _draw_circles(ax: Axes, circles: np.ndarray) -> None:
    for x, y, radius in circles:
        ring = Circle((x, y), radius, fill=False, color=HIGHLIGHT, linewidth=1.8)
        ax.add_patch(ring).set_path_effects(OUTLINED)
