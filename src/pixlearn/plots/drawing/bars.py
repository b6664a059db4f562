"""Bar charts of accuracy."""

from collections.abc import Mapping

import numpy as np

from pixlearn.metrics import accuracy, accuracy_interval
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.style import BLUE, INK, MUTED


def accuracy_bars(
    predictions: Mapping[str, np.ndarray],
    labels: np.ndarray,
    *,
    xlabel: str = "Test accuracy",
    intervals: bool = True,
) -> None:
    """Show one bar per named set of predictions, beside chance, and its 95% interval."""
    fig, ax = figure(height=0.95 + 0.42 * len(predictions))
    for name, predicted in predictions.items():
        share = accuracy(predicted, labels)
        low, high = accuracy_interval(predicted, labels) if intervals else (share, share)
        ax.barh(name, share, height=0.62, color=BLUE, alpha=0.75)
        if intervals:
            ax.plot([low, high], [name, name], color=INK, linewidth=1.4, marker="|")
        ax.annotate(f"{share:.1%}", (high, name), (7, 0), textcoords="offset points", va="center")
    chance = 1 / len(np.unique(labels))
    ax.axvline(chance, color=MUTED, linestyle="--", linewidth=1)
    ax.text(chance, 1.02, "chance", color=MUTED, ha="center", transform=ax.get_xaxis_transform())
    ax.set(xlabel=xlabel, xlim=(0, 1.14 * ax.get_xlim()[1]))
    ax.xaxis.set_major_formatter("{x:.0%}")
    ax.tick_params("y", length=0, labelsize=13, labelcolor=INK)
    ax.invert_yaxis()
    show(fig)
