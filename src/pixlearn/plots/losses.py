"""Figures about loss functions and the penalty."""

from collections.abc import Mapping, Sequence

import numpy as np

from pixlearn.losses import hinge_loss, softmax, softmax_loss
from pixlearn.metrics import accuracy_interval
from pixlearn.plots.drawing.annotations import note, percent_axis, signed
from pixlearn.plots.drawing.images import draw_numbers
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.plane import draw_points, frame_plane
from pixlearn.plots.drawing.style import (
    BAD,
    BLUE,
    COLORS,
    GOOD,
    INK,
    MARKERS,
    MUTED,
    ORANGE,
    PANEL,
    PAPER,
    SMALL,
)


def flow() -> None:
    """Show how an image, its label and the weights lead to the total loss."""
    places = {
        "image": (0, 1),
        "weights": (0, 0),
        "scores": (1, 1),
        "true class": (1, 2),
        "data loss": (2, 1),
        "penalty": (2, 0),
        "total loss": (3, 0.5),
    }
    colors = {"weights": ORANGE, "total loss": GOOD, "image": BLUE, "true class": BLUE}
    fig, ax = figure(height=2.2)
    boxes = {}
    for name, place in places.items():
        box = {"boxstyle": "round,pad=0.45", "fc": (colors.get(name, MUTED), 0.22), "lw": 0}
        boxes[name] = ax.text(*place, name, size=14, ha="center", va="center", bbox=box)
    inputs = {
        "scores": ["image", "weights"],
        "data loss": ["scores", "true class"],
        "penalty": ["weights"],
        "total loss": ["data loss", "penalty"],
    }
    for end, starts in inputs.items():
        for start in starts:
            ends = {"patchA": boxes[start].get_bbox_patch(), "patchB": boxes[end].get_bbox_patch()}
            arrow = {"arrowstyle": "-|>", "color": MUTED, **ends}
            ax.annotate("", places[end], places[start], arrowprops=arrow, zorder=4)
    ax.set(xlim=(-0.35, 3.4), ylim=(-0.3, 2.3))
    ax.set_axis_off()
    show(fig)


def staircase(points: np.ndarray, labels: np.ndarray) -> None:
    """Slide a two-class boundary across points, and show the mistakes and the loss as it goes."""
    places = np.linspace(-3, 3, 601)
    tables = [np.outer(points[:, 0] - place, [-0.5, 0.5]) for place in places]
    fig, (plane, counts, losses) = figure(1, 3, height=2.5)
    frame_plane(plane, "The boundary")
    draw_points(plane, points, labels, size=34)
    plane.axvline(0, color=INK, linewidth=1.4)
    plane.annotate("", (-1.1, -2.5), (1.1, -2.5), arrowprops={"arrowstyle": "<|-|>", "color": INK})
    counts.plot(places, [np.sum(table.argmax(axis=1) != labels) for table in tables], color=MUTED)
    counts.locator_params("y", integer=True)
    losses.plot(places, [hinge_loss(table, labels)[0] for table in tables], color=GOOD)
    for ax, title in ((counts, "Mistakes"), (losses, "Hinge loss")):
        ax.set(title=title, xlabel="Its position", ylim=0)
    show(fig)


def hinge_curve() -> None:
    """Show what one wrong class adds to the hinge loss, against the difference in score."""
    fig, ax = figure(height=3)
    leads = np.array([-2, 1, 3])
    ax.plot(leads, np.maximum(0, 1 - leads), color=BLUE, linewidth=2.6, clip_on=False, zorder=3)
    ax.axvspan(0, 1, color=PANEL, linewidth=0)
    for middle, text, color in (
        (-0.75, "wrong", BAD),
        (0.5, "right, but\ntoo close", ORANGE),
        (2, "right:\nno loss", GOOD),
    ):
        ax.text(middle, 2.9, text, color=color, ha="center", va="top", weight=600)
    ax.annotate("", (0, 1.35), (1, 1.35), arrowprops={"arrowstyle": "<|-|>", "color": MUTED})
    ax.text(0.5, 1.5, "margin", color=MUTED, ha="center")
    ax.set(xlim=(-2, 3), ylim=(0, 3), yticks=range(4), ylabel="Added to the loss")
    ax.set_xlabel("True score minus wrong score")
    show(fig)


def worked_hinge(scores: np.ndarray, labels: np.ndarray, names: Sequence[str]) -> None:
    """Show each row of scores against the line that the wrong classes must stay under."""
    fig, axes = figure(1, len(scores), height=3.1, sharey=True)
    for ax, row, label in zip(axes, scores, labels, strict=True):
        limit = row[label] - 1
        ax.axhspan(limit, scores.max() + 9, color=PANEL, linewidth=0)
        ax.axhline(limit, color=MUTED, linestyle="--", linewidth=1)
        for column, score in enumerate(row):
            ax.plot(column, score, MARKERS[column], color=COLORS[column], markersize=9, zorder=3)
            note(ax, signed(score, ".1f"), (column, score), (-8, 0), COLORS[column])
            if column != label and score > limit:
                ax.plot([column] * 2, [limit, score], color=BAD, lw=3, solid_capstyle="butt")
                note(ax, f"+{score - limit:.1f}", (column, (score + limit) / 2), (8, 0), BAD)
        loss = hinge_loss([row], [label])[0]
        ax.set(title=f"A {names[label]}: loss {loss:.1f}", xlim=(-0.9, len(row) - 0.5))
        ax.set_xticks(range(len(row)), names)
        ax.get_xticklabels()[label].set(color=INK, weight=600)
    axes[0].set(ylabel="Score", ylim=(scores.min() - 0.7, scores.max() + 0.7))
    show(fig)


def margins(
    points: np.ndarray, labels: np.ndarray, weights: Mapping[str, np.ndarray], bias: np.ndarray
) -> None:
    """Show the boundary and margin of named (2, 2) weights, with their loss and their size."""
    fig, axes = figure(1, len(weights), height=2.85)
    for ax, (name, rows) in zip(axes, weights.items(), strict=True):
        frame_plane(ax, name)
        across, up = np.meshgrid([-3, 3], [-3, 3])
        leads = np.dstack([across, up]) @ (rows[1] - rows[0]) + bias[1] - bias[0]
        ax.contourf(across, up, leads, [-1, 1], colors=[MUTED], alpha=0.18)
        ax.contour(across, up, leads, [0], colors=[INK], linewidths=1.4)
        draw_points(ax, points, labels)
        loss = hinge_loss(points @ rows.T + bias, labels)[0]
        ax.set_xlabel(f"data loss {loss:.2f}\nR(W) = {np.sum(rows**2):.1f}", color=INK)
    show(fig)


def spread(weights: np.ndarray, scores: np.ndarray) -> None:
    """Show each of (K, D) rows of weights over a histogram of its column of (N, K) scores."""
    fig, axes = figure(2, len(weights), height=2.9, height_ratios=[1, 3.4])
    low, high = np.quantile(scores, [0.0005, 0.9995])
    bins = np.linspace(low, high, 36)
    tallest = max(np.histogram(column, bins)[0].max() for column in scores.T)
    for (top, ax), row, column in zip(axes.T, weights, scores.T, strict=True):
        draw_numbers(top, [row], f"R(W) = {np.sum(row**2):g}", color=BLUE)
        ax.hist(column, bins, color=BLUE, alpha=0.75, histtype="stepfilled", linewidth=0)
        ax.set(yticks=[], ylim=(0, 1.03 * tallest))
        ax.set_xlabel(f"{column.mean():.1f} ± {column.std():.2f}", color=INK)
        ax.spines["left"].set_visible(False)
    show(fig)


def reg_curves(
    regs: Sequence[float], training: Sequence[float], validation: Sequence[float], count: int
) -> None:
    """Show two accuracies against the penalty, with a 95% band for `count` validation images."""
    fig, ax = figure(height=3.1)
    places, shares = np.arange(len(regs)), np.array(validation)
    is_right = np.arange(count) < np.round(shares * count)[:, None]
    low, high = np.transpose([accuracy_interval(row, np.ones(count)) for row in is_right])
    ax.fill_between(places, low, high, color=ORANGE, alpha=0.2, linewidth=0)
    ax.plot(places, training, color=BLUE, marker="o", label="Training accuracy")
    ax.plot(places, shares, color=ORANGE, marker="s", label="Validation accuracy")
    best = shares.argmax()
    ax.plot(best, shares[best], "o", color=INK, fillstyle="none", markersize=14)
    ax.legend()
    ax.set_xticks(places, [np.format_float_positional(reg, trim="-") for reg in regs])
    ax.set(xlabel="Regularisation strength λ", ylabel="Accuracy")
    percent_axis(ax)
    show(fig)


def softmax_steps(scores: np.ndarray, label: int, names: Sequence[str]) -> None:
    """Show one row of scores on its way to probabilities, and the loss for the true class."""
    probabilities = softmax(scores)
    stages = [
        ("Scores", scores, ".1f", "any numbers"),
        ("After exp", np.exp(scores), ".2f", f"positive;\ntotal {np.exp(scores).sum():.1f}"),
        ("Probabilities", probabilities, ".3f", "positive;\ntotal 1"),
    ]
    fig, ax = figure(height=2.55, layout="none")
    ax.set(position=(0, 0, 1, 1), xlim=(-0.68, 3.36), ylim=(3.75, -1.15))
    ax.set_axis_off()

    def box(column: int, row: int, text: str) -> None:
        fill = f"{COLORS[row]}38"
        ax.barh(row, 0.56, 0.9, column - 0.28, color=fill, linewidth=1.4 * (row == label), ec=INK)
        ax.text(column, row, text, ha="center", va="center_baseline")

    for column, (title, values, style, remark) in enumerate(stages):
        for row, value in enumerate(values):
            box(column, row, signed(value, style))
        ax.text(column, -0.7, title, ha="center", weight=600)
        ax.text(column, 2.7, remark, color=MUTED, ha="center", va="top")
    box(3, label, f"{-np.log(probabilities[label]):.2f}")
    ax.text(3, -0.7, "Loss", ha="center", weight=600)
    ax.text(3, label + 0.7, "true class\nonly", color=MUTED, ha="center", va="top")
    for left, row, text in ((0, 1, "exp"), (1, 1, "÷"), (2, label, "−log")):
        arrow = {"arrowstyle": "-|>", "color": MUTED}
        ax.annotate("", (left + 0.69, row), (left + 0.31, row), arrowprops=arrow)
        ax.text(left + 0.5, row - 0.2, text, color=MUTED, ha="center")
    for row, name in enumerate(names):
        weight = 600 if row == label else 400
        ax.text(-0.34, row, name, weight=weight, ha="right", va="center_baseline")
    show(fig)


def log_curve(marks: Mapping[str, float]) -> None:
    """Show −log p, with some named probabilities marked on it."""
    fig, ax = figure(height=3)
    p = np.geomspace(0.005, 1, 200)
    ax.plot(p, -np.log(p), color=BLUE)
    for name, mark in marks.items():
        ax.plot(mark, -np.log(mark), "o", color=INK, clip_on=False, zorder=3)
        text = f"{name}: {abs(np.log(mark)):.2f}"
        note(ax, text, (mark, -np.log(mark)), (7, 9) if mark < 0.8 else (0, 14))
    ax.set(xlim=(0, 1), ylim=(0, 5), ylabel="Loss")
    ax.set_xlabel("Probability given to the true class")
    show(fig)


def both_losses(rivals: Sequence[float]) -> None:
    """Show both losses as the true class's score moves past fixed wrong scores, on two scales."""
    top = max(rivals)
    trues = np.linspace(min(rivals) - 5, top + 5, 400)
    fig, (plain, magnified) = figure(1, 2, height=3.1, width_ratios=[3, 2])
    curves = {"hinge": (hinge_loss, ORANGE, "--"), "softmax": (softmax_loss, BLUE, "-")}
    for name, (loss, color, dashes) in curves.items():
        values = [loss([[true, *rivals]], [0])[0] for true in trues]
        for ax in (plain, magnified):
            ax.plot(trues, values, dashes, color=color, label=name)
    for rival in rivals:
        plain.axvline(rival, color=MUTED, linestyle=":", linewidth=1)
    plain.legend(loc="upper right", frameon=True, framealpha=1)
    plain.set(ylabel="Loss", yticks=[0, 5, 10, 15])
    magnified.set(title="Close-up", xlim=(top + 0.5, top + 5), ylim=(-0.005, 0.25))
    fig.supxlabel("Score of the true class", color=MUTED, size=13)
    show(fig)


def calibration(probabilities: Mapping[str, np.ndarray], labels: np.ndarray) -> None:
    """Show how often each named (N, C) table's favourite is right, against its probability."""
    fig, axes = figure(1, len(probabilities), height=2.4, sharey=True, gridspec_kw={"wspace": 0.1})
    for ax, (name, table) in zip(axes, probabilities.items(), strict=True):
        claimed, right = table.max(axis=1), table.argmax(axis=1) == labels
        groups = np.array_split(np.argsort(claimed), 8)
        means = [[values[group].mean() for group in groups] for values in (claimed, right)]
        ax.plot([0, 1], [0, 1], "--", color=MUTED, linewidth=1)
        ax.plot(*means, color=BLUE, marker="o", markeredgecolor=PAPER, markersize=7, clip_on=False)
        ax.set(title=name, xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        ax.set_aspect("equal")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter("{x:.0%}")
    axes[0].text(0.97, 0.05, "too sure", size=SMALL, color=MUTED, ha="right")
    axes[0].set_ylabel("Accuracy")
    fig.supxlabel("Probability given to the answer", color=MUTED, size=13)
    show(fig)
