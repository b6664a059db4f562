"""Figures about skipping distances with the help of lower bounds."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pixlearn.distances import l1_distance
from pixlearn.plots.drawing.images import draw_image, draw_numbers
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BLUE, GREEN, GRID, INK, MUTED, ORANGE, PANEL, SKY

type BlockSums = Callable[[np.ndarray, int], np.ndarray]


def bound_by_hand(query: np.ndarray, candidates: Mapping[str, np.ndarray]) -> None:
    """Show a tiny grey image minus each candidate, with the L1 distance and its lower bound."""
    fig, rows = figure(
        len(candidates),
        3,
        height=2.15 * len(candidates),
        squeeze=False,
        gridspec_kw={"hspace": 0.12},
    )
    for axes, (name, candidate) in zip(rows, candidates.items(), strict=True):
        gaps = query - candidate
        draw_numbers(axes[0], query, "Query", size=14)
        draw_numbers(axes[1], candidate, name, size=14)
        draw_numbers(axes[2], gaps, "Difference", color=BLUE, size=14)
        for ax, sign in zip(axes[1:], "−=", strict=True):
            ax.text(-0.27, 0.5, sign, size=18, ha="center", va="center", transform=ax.transAxes)
        notes = [f"Total: {image.sum()}" for image in (query, candidate)]
        notes.append(f"L1 distance: {np.abs(gaps).sum()}\nLower bound: {abs(gaps.sum())}")
        for ax, note in zip(axes, notes, strict=True):
            ax.text(0.5, -0.06, note, ha="center", va="top", transform=ax.transAxes)
    show(fig)


def coarser_bounds(pair: np.ndarray, block_sums: BlockSums, sides: Sequence[int]) -> None:
    """Show two square images in blocks of each side, and the bound that those blocks give."""
    fig, axes = figure(2, len(sides), height=3.9)
    distance = l1_distance(*pair.reshape(2, -1))
    for column, side in zip(axes.T, sides, strict=True):
        sums, across = block_sums(pair, side), pair.shape[1] // side
        for ax, image in zip(column, sums, strict=True):
            draw_image(ax, image.reshape(across, across, 3) / (255 * side**2))
        column[0].set_title(f"{side} × {side} blocks" if side > 1 else "Pixels")
        note = f"{sums.shape[1]:,} numbers\nbound: {l1_distance(*sums) / distance:.0%}"
        column[1].set_title(note, y=-0.04, pad=0, va="top", weight="normal")
    show(fig)


def bounds_against_distances(bounds: np.ndarray, distances: np.ndarray) -> None:
    """Show each training image's bound against its distance, and which have to be measured."""
    fig, ax = figure(height=4)
    bounds, distances = bounds / 1000, distances / 1000
    best, top = distances.min(), np.quantile(distances, 0.9)
    needed = bounds <= best
    left = 0.55 * bounds.min()
    ax.axvspan(best, top, color=PANEL, linewidth=0, zorder=0)
    ax.scatter(bounds[~needed], distances[~needed], 5, SKY, alpha=0.55, lw=0, rasterized=True)
    ax.scatter(bounds[needed], distances[needed], 14, ORANGE, "s", lw=0, rasterized=True)
    ax.plot([left, top], [left, top], color=MUTED, linewidth=1)
    ax.plot([left, best, best], [best, best, left], ":", color=MUTED, linewidth=1)
    winner = bounds[distances.argmin()], best
    ax.plot(*winner, "o", markersize=11, markerfacecolor="none", markeredgecolor=INK)
    ax.annotate("nearest", winner, (-8, 6), textcoords="offset points", ha="right")
    for text, shift, side, color in (
        (f"{needed.sum():,} measured", -8, "right", ORANGE),
        (f"{np.sum(~needed):,} skipped", 8, "left", BLUE),
    ):
        style = {"textcoords": "offset points", "ha": side, "color": color, "weight": 600}
        ax.annotate(text, (best, top), (shift, 6), **style)
    middle = (best + top) / 2
    ax.annotate(
        "bound = distance", (middle, middle), (8, -14), textcoords="offset points", color=MUTED
    )
    ax.set(xlim=(left, top), ylim=(left, top))
    ax.set(xlabel="Lower bound, in thousands", ylabel="L1 distance, in thousands")
    show(fig)


def work_by_block(costs: Mapping[int, tuple[float, float]], width: int) -> None:
    """Show, for each block side, the subtractions per pair spent on bounds and on distances."""
    fig, ax = figure(height=1.35 + 0.42 * len(costs))
    names = [f"{side} × {side} blocks" for side in costs]
    bounds, distances = np.array(list(costs.values())).T
    ax.barh(names, bounds, 0.62, color=BLUE, alpha=0.8, label="on bounds")
    bars = ax.barh(
        names, distances, 0.62, bounds, color=ORANGE, alpha=0.8, hatch="////", label="on distances"
    )
    ax.bar_label(bars, [f"{total:,.0f}" for total in bounds + distances], padding=5)
    ax.axvline(width, color=MUTED, linestyle="--", linewidth=1)
    ax.text(
        width, 1.03, "brute force", color=MUTED, ha="center", transform=ax.get_xaxis_transform()
    )
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderpad=0, borderaxespad=0.2)
    ax.set(xlabel="Subtractions per pair of images", xlim=(0, 1.1 * width))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.tick_params("y", length=0, labelcolor=INK)
    ax.invert_yaxis()
    show(fig)


def projection() -> None:
    """Show two points, the distance between them, and its projection on a line."""
    fig, ax = figure(height=3.1)
    along = np.array([np.cos(0.25), np.sin(0.25)])
    frame = np.array([along, [-along[1], along[0]]])
    cloud = np.random.default_rng(1).normal(0, [2, 0.42], (160, 2))
    ax.scatter(*(cloud @ frame).T, 12, GRID, lw=0)
    ax.plot(*np.outer(along, [-5, 5]), color=MUTED, linewidth=1)
    ends = np.array([[-2.2, 0.55], [1.6, 1.35]])
    points, feet = ends @ frame, (ends * [1, 0]) @ frame
    for name, point, foot in zip("xz", points, feet, strict=True):
        ax.plot(*np.transpose([point, foot]), ":", color=MUTED, linewidth=1.2)
        ax.annotate(f"${name}$", point, (-4, 8), textcoords="offset points", size=15)
    corner = np.array([ends[1, 0], ends[0, 1]]) @ frame
    ax.plot(*np.transpose([points[0], corner]), "--", color=BLUE, linewidth=1.2)
    for name, line, color, marker, shift in (
        ("distance", points, ORANGE, "s", (-26, 12)),
        ("lower bound", feet, BLUE, "o", (0, -32)),
    ):
        ax.plot(*line.T, color=color, marker=marker, markersize=7, linewidth=3)
        style = {"textcoords": "offset points", "color": color, "weight": 600}
        ax.annotate(name, line.mean(axis=0), shift, ha="center" if shift[0] else "left", **style)
    ax.annotate("the line", 5 * along, (0, 6), textcoords="offset points", color=MUTED, ha="right")
    ax.set(aspect="equal", xlim=(-5, 5), ylim=(-1.8, 2.3))
    ax.set_axis_off()
    show(fig)


def components(directions: np.ndarray, numbers: Sequence[int]) -> None:
    """Show the principal components with these numbers, counted from 1, as 32 × 32 pictures."""
    fig, axes = figure(len(numbers) // 5, 5, height=1.45 * (len(numbers) // 5))
    for ax, number in zip(axes.flat, numbers, strict=True):
        picture = directions[number - 1].reshape(32, 32, 3)
        draw_image(ax, 0.5 + 0.5 * picture / np.abs(picture).max(), str(number))
    show(fig)


def skipped_bars(shares: Mapping[str, float]) -> None:
    """Show the share of distances that each search never measured."""
    fig, ax = figure(height=0.85 + 0.42 * len(shares))
    ax.barh(list(shares), 1, 0.62, color=PANEL)
    ax.barh(list(shares), list(shares.values()), 0.62, color=BLUE, alpha=0.75)
    for name, share in shares.items():
        ax.annotate(
            f"{share:.1%}", (1, name), (42, 0), textcoords="offset points", ha="right", va="center"
        )
    ax.set(xlabel="Share of distances skipped", xlim=(0, 1))
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.tick_params("y", length=0, labelcolor=INK)
    ax.invert_yaxis()
    show(fig)


def shortlist_curves(
    sizes: Sequence[int], recalls: Sequence[float], accuracies: Sequence[float], exact: float
) -> None:
    """Show recall and accuracy against the number of candidates that are measured."""
    fig, ax = figure()
    ax.plot(sizes, recalls, color=BLUE, marker="o", markersize=6, label="Recall")
    ax.plot(sizes, accuracies, color=GREEN, marker="^", markersize=6, label="Accuracy")
    ax.axhline(exact, color=MUTED, linestyle="--", linewidth=1, label="Accuracy of exact search")
    fig.legend(loc="outside upper center", ncols=3, columnspacing=1.2)
    ax.set(xlabel="Candidates measured", xscale="log", ylim=(0, 1.06))
    ax.set_xticks(sizes, [str(size) for size in sizes])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter("{x:.0%}")
    show(fig)
