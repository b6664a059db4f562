"""Labels and axis marks that many figures use."""

from matplotlib.axes import Axes

from pixlearn.plots.drawing.style import INK


def note(
    ax: Axes, text: str, at: tuple[float, float], offset: tuple[float, float], color: str = INK
) -> None:
    """Write `text` beside a point, `offset` points away and running further that way."""
    side = "center" if offset[0] == 0 else "left" if offset[0] > 0 else "right"
    ax.annotate(text, at, offset, textcoords="offset points", color=color, ha=side, va="center")


def signed(value: float, style: str = "g") -> str:
    """Format a number with a true minus sign."""
    return format(value, style).replace("-", "−")


def percent_axis(ax: Axes) -> None:
    """Mark the vertical axis in whole percentages, with faint rules."""
    ax.locator_params("y", nbins=6, steps=[1, 2, 5, 10])
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.grid(axis="y")
