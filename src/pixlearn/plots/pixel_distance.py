"""Figures about what the distance between two images' pixels does and does not measure."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from pixlearn.distances import difference, l2_distance
from pixlearn.plots.drawing.images import draw_image, image_grid
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BLUE, GRID, INK, MUTED, ORANGE, SMALL


def equally_far(original: np.ndarray, copies: Mapping[str, np.ndarray]) -> None:
    """Show an image and its named copies, each above its difference and its L2 distance."""
    fig, (top, bottom) = figure(2, 1 + len(copies), height=2.9)
    draw_image(top[0], original / 255, "Original")
    bottom[0].text(0.95, 0.5, "Difference", color=MUTED, ha="right", va="center")
    bottom[0].set_axis_off()
    for above, below, (name, copy) in zip(top[1:], bottom[1:], copies.items(), strict=True):
        draw_image(above, copy / 255, name)
        draw_image(below, np.minimum(2 * np.abs(difference(original, copy)) / 255, 1))
        distance = f"L2 = {l2_distance(original.ravel(), copy.ravel()):,.0f}"
        below.text(0.5, -0.06, distance, ha="center", va="top", transform=below.transAxes)
    show(fig)


def compare(queries: np.ndarray, candidates: Mapping[str, np.ndarray]) -> None:
    """Show a column for each query, with each named candidate and its L2 distance below it.

    A star marks the nearest candidate.
    """
    rows = np.array([queries, *candidates.values()])
    flat = rows.reshape(*rows.shape[:2], -1)
    distances = l2_distance(flat[1:], flat[0])
    captions = [
        ["★ " * int(value == least) + f"{value:,.0f}" for value, least in pairs]
        for pairs in (zip(row, distances.min(axis=0), strict=True) for row in distances)
    ]
    image_grid(rows, row_labels=["Query", *candidates], captions=[[""] * len(queries), *captions])


def grids(per_side: int = 4) -> None:
    """Show the points needed to cover a line, a square and a cube equally finely."""
    fig, axes = figure(1, 3, height=2.1)
    steps = np.linspace(0, 1, per_side)
    on_page = np.array([[1, 0], [0, 1], [0.44, 0.26]])  # where each axis points in the drawing
    for dimensions, ax in enumerate(axes, 1):
        directions = on_page[:dimensions] / (1.26 if dimensions == 3 else 1)
        lattice = np.array(list(product(steps, repeat=dimensions)))
        spots = (lattice - 0.5) @ directions
        for axis, direction in enumerate(directions):
            for start in spots[lattice[:, axis] == 0]:
                ax.plot(*np.transpose([start, start + direction]), color=GRID, linewidth=1)
        nearness = 1 - 0.65 * lattice[:, 2:].sum(axis=1)
        ax.scatter(*spots.T, s=34 * nearness, color=BLUE, alpha=nearness, linewidth=0, zorder=3)
        title = f"D = {dimensions}: {len(spots)} points"
        ax.set(title=title, xlim=(-0.66, 0.66), ylim=(-0.58, 0.58), aspect="equal")
        ax.set_axis_off()
    show(fig)


def concentration(random: Mapping[str, np.ndarray], images: Mapping[str, np.ndarray]) -> None:
    """Show how each named (queries, points) table of distances is spread about its rows' means."""
    tables = {**random, **images}
    fig, axes = figure(len(tables), height=0.75 + 0.72 * len(tables), sharex=True)
    for ax, (name, table) in zip(axes, tables.items(), strict=True):
        relative = table / table.mean(axis=1, keepdims=True)
        color = ORANGE if name in images else BLUE
        counts, edges = np.histogram(relative, np.linspace(0, 2.2, 177))
        ax.stairs(counts / counts.max(), edges, fill=True, color=color, alpha=0.65, linewidth=0)
        nearest = relative.min(axis=1).mean()
        ax.plot(nearest, 0, "^", color=INK, markersize=7, clip_on=False, zorder=4)
        label = {"textcoords": "offset points", "ha": "right", "size": SMALL}
        ax.annotate(f"{nearest:.0%}", (nearest, 0), (-5, 6), **label)
        ax.set_ylabel(name, color=INK, rotation=0, ha="right", va="center")
        ax.set(xlim=(-0.2, 2.2), ylim=(0, 1.05), yticks=[])
        ax.spines["left"].set_visible(False)
    axes[-1].set_xlabel("Distance, as a share of the mean distance")
    axes[-1].xaxis.set_major_formatter("{x:.0%}")
    show(fig)
