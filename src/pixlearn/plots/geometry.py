"""Figures about the linear classifier as geometry: points, level sets, planes and regions."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon, Rectangle
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from pixlearn.image_model import as_pictures
from pixlearn.plots.drawing.annotations import note
from pixlearn.plots.drawing.images import draw_image
from pixlearn.plots.drawing.output import figure, show
from pixlearn.plots.drawing.plane import draw_zero_line, frame_plane
from pixlearn.plots.drawing.style import (
    BLUE,
    COLORS,
    GRID,
    INK,
    MARKERS,
    MUTED,
    ORANGE,
    PANEL,
    SMALL,
)

type Pixel = tuple[int, int, int]  # row, column and channel
type Model = tuple[np.ndarray, np.ndarray]  # (C, 2) weights and (C,) biases in a plane


def images_as_points(images: np.ndarray, first: Pixel, second: Pixel) -> None:
    """Show two-pixel images as points, beside real images placed by two of their numbers."""
    fig, (left, right) = figure(1, 2, height=3.1, gridspec_kw={"wspace": 0.08})
    for x in np.linspace(0, 1, 5):
        for y in np.linspace(0, 1, 5):
            for start, shade in ((x - 0.085, x), (x, y)):
                cell = Rectangle((start, y - 0.0425), 0.085, 0.085, facecolor=str(shade))
                left.add_patch(cell).set(edgecolor=MUTED, linewidth=0.6)
    left.set(title="Two-pixel images", xlabel="Left pixel", ylabel="Right pixel")

    placed: list[np.ndarray] = []
    for image in images:
        point = np.array([image[first], image[second]]) / 255
        if all(np.abs(point - other).max() > 0.135 for other in placed):
            placed.append(point)
            right.imshow(image, extent=(*point[0] + [-0.065, 0.065], *point[1] + [-0.065, 0.065]))
    right.set(title="Two of 3,072 axes", xlabel=_axis_name(first), ylabel=_axis_name(second))
    for ax in (left, right):
        ax.set(xlim=(-0.12, 1.12), ylim=(-0.12, 1.12), aspect="equal")
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    show(fig)


def one_pixel(
    image: np.ndarray, pixel: Pixel, values: np.ndarray, scores: np.ndarray, names: Sequence[str]
) -> None:
    """Show (values, C) scores changing as one value of an image varies."""
    fig, (picture, chart) = figure(1, 2, height=2.8, width_ratios=[1, 1.8])
    draw_image(picture, image, "The pixel")
    for color, width in (("black", 3.5), ("#ffe14d", 1.6)):
        corner = pixel[1] - 0.9, pixel[0] - 0.9
        picture.add_patch(Rectangle(corner, 1.8, 1.8, fill=False, color=color, linewidth=width))
    changes = scores - scores[0]
    for curve, name, color, marker in zip(changes.T, names, COLORS, MARKERS, strict=False):
        chart.plot(values, curve, color=color, marker=marker, label=name)
    chart.set(xlabel="Its red value", ylabel="Change in score", xticks=[0, 0.5, 1])
    chart.legend()
    show(fig)


def score_lines(weights: Sequence[float], bias: float, points: Sequence[Sequence[float]]) -> None:
    """Show the level sets of a score of two inputs, some points, and the normal at the first."""
    fig, ax = figure(height=3.9)
    x, y = np.meshgrid([-1.0, 4.0], [-0.6, 2.6])
    scores, levels = weights[0] * x + weights[1] * y + bias, np.arange(-6, 11, 2)
    shades = [(BLUE, opacity) for opacity in np.linspace(0, 0.4, len(levels) - 1)]
    ax.contourf(x, y, scores, levels, colors=shades)
    ax.contour(x, y, scores, levels, colors=BLUE, linewidths=1, linestyles="solid")
    for level in levels:
        at_top = (level - bias - weights[1] * y.max()) / weights[0]
        if x.min() < at_top < x.max():
            note(ax, f"$s = {level}$", (at_top, y.max()), (0, 11), BLUE)
    for point in points:
        ax.plot(*point, "o", color=INK)
        note(ax, f"({point[0]:g}, {point[1]:g})", (point[0], point[1]), (-7, -4))
    tip = np.add(points[0], weights)
    _draw_arrow(ax, np.array(points[0]), tip, INK)
    note(ax, "$w$", tuple(tip), (4, 4))
    ax.set(xlabel="$x_1$", ylabel="$x_2$", yticks=[0, 1, 2], aspect="equal")
    show(fig)


def blends(points: np.ndarray, images: np.ndarray, names: Sequence[str]) -> None:
    """Show three images at their (3, 2) places in a plane, and their blends between them."""
    fig, ax = figure(height=4.6)
    steps = 4
    counts = [(i, j, steps - i - j) for i in range(steps + 1) for j in range(steps + 1 - i)]
    shares = np.array(counts) / steps
    half = 0.47 * np.abs(points - np.roll(points, 1, axis=0)).max(axis=1).min() / steps
    ax.fill(*points.T, facecolor=PANEL, edgecolor=GRID, zorder=0)
    for (x, y), blend in zip(shares @ points, np.tensordot(shares, images, 1), strict=True):
        ax.imshow(blend / 255, extent=(x - half, x + half, y - half, y + half), zorder=1)
    for (x, y), name, color in zip(points, names, COLORS, strict=False):
        side = 1 if y > points[:, 1].mean() else -1
        note(ax, name, (x, y + side * half), (0, 10 * side), color)
    low, high = points.min(axis=0) - 1.8 * half, points.max(axis=0) + 1.8 * half
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    ax.set_axis_off()
    show(fig)


def adversarial(before: np.ndarray, after: np.ndarray, predictions: Sequence[str]) -> None:
    """Show an image from 0 to 1, a small change at full contrast, and the changed image."""
    fig, axes = figure(1, 3, height=2.3)
    pictures = before, as_pictures(after - before), after
    titles = f"Before: {predictions[0]}", "The change", f"After: {predictions[1]}"
    for ax, picture, title in zip(axes, pictures, titles, strict=True):
        draw_image(ax, picture, title)
    show(fig)


def level_sets(weights: np.ndarray, names: Sequence[str], first: Pixel, second: Pixel) -> None:
    """Show each class's level sets in the plane of two pixels, given its (C, 2) weights there."""
    fig, axes = figure(1, len(names), height=2.45, sharey=True)
    longest = np.linalg.norm(weights, axis=1).max()
    for ax, normal, name, color in zip(axes, weights, names, COLORS, strict=False):
        _draw_slope(ax, normal / longest, color)
        ax.set(xticks=[0, 1], yticks=[0, 1])
        ax.set_title(name, color=color)
    axes[len(names) // 2].set(xlabel=_axis_name(first))
    axes[0].set(ylabel=_axis_name(second))
    show(fig)


def moving_lines(panels: Mapping[str, Sequence[tuple[Sequence[float], float]]]) -> None:
    """Show the zero-score line and normal of each (weights, bias), a few to each named panel."""
    fig, axes = figure(1, len(panels), height=2.3)
    for ax, (title, lines) in zip(axes, panels.items(), strict=True):
        frame_plane(ax, title)
        ax.axhline(0, color=GRID, linewidth=0.8)
        ax.axvline(0, color=GRID, linewidth=0.8)
        for i, (weights, bias) in enumerate(lines):
            normal = np.array(weights, dtype=float)
            foot = draw_zero_line(ax, normal, bias, COLORS[i], style=("-", "--", ":")[i])
            _draw_arrow(ax, foot, foot + normal, COLORS[i], layer=5 - i)
    show(fig)


def score_planes(
    model: Model, points: np.ndarray, images: np.ndarray, names: Sequence[str]
) -> None:
    """Show each score as a plane over a floor, then the highest, then the floor with images."""
    limit, classes = _reach(points), range(len(names))
    fig, unused = figure(height=5.0)
    unused.remove()
    grid = fig.add_gridspec(2, height_ratios=[2, 3.3])
    upper = grid[0].subgridspec(1, len(names))
    lower = grid[1].subgridspec(1, 2, width_ratios=[1.15, 1])
    for c in classes:
        ax = fig.add_subplot(upper[c], projection="3d", computed_zorder=False)
        _draw_planes(ax, model, {c: _square(limit)}, limit)
        ax.set_title(f"{names[c]} score", color=COLORS[c])
    ax = fig.add_subplot(lower[0], projection="3d", computed_zorder=False)
    _draw_planes(ax, model, {c: _region(model, c, limit) for c in classes}, limit)
    ax.set_title("The highest score")

    floor = fig.add_subplot(lower[1])
    _draw_regions(floor, model, limit, "Seen from above")
    half = 0.17 * limit
    for (x, y), image, name, color in zip(points, images, names, COLORS, strict=False):
        floor.imshow(image, extent=(x - half, x + half, y - half, y + half), zorder=3)
        floor.text(x, y - 1.15 * half, name, color=color, weight=600, ha="center", va="top")
    show(fig)


def zero_lines(models: Mapping[str, Model], points: np.ndarray, names: Sequence[str]) -> None:
    """Show each named model's decision regions, with its zero-score lines dashed over them."""
    fig, axes = figure(1, len(models), height=3.6)
    limit = _reach(points)
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        _draw_regions(ax, model, limit, title)
        for normal, bias, color in zip(*model, COLORS, strict=False):
            foot = draw_zero_line(ax, normal, bias, color, style="--")
            start = foot + 0.4 * limit * _unit(normal[::-1] * [-1, 1])
            _draw_arrow(ax, start, start + 0.2 * limit * _unit(normal), color)
    fig.legend(axes[0].patches, names, loc="outside lower center", ncols=len(names))
    show(fig)


def three_viewpoints(templates: np.ndarray, row: int, first: Pixel, second: Pixel) -> None:
    """Show one class's weights as numbers, as a picture, and as a direction for two pixels."""
    fig, (numbers, picture, plane) = figure(1, 3, height=2.55)
    template = templates[row]
    numbers.set(title="Algebraic", xlim=(0, 1), ylim=(7, 0), facecolor=PANEL, box_aspect=1)
    for line, d in enumerate([0, 1, 2, 3, None, template.size - 1]):
        text = "⋮" if d is None else f"{template.flat[d]:.4f} × $x_{{{d + 1}}}$"
        sign = "" if d is None else "−  " if text[0] == "-" else "+  "
        numbers.text(0.5 if d is None else 0.1, line + 0.9, sign + text.lstrip("-"), size=SMALL)
    numbers.text(0.1, 6.75, "+  $b$", size=SMALL)
    picture.imshow(as_pictures(templates)[row])
    picture.set_title("Visual")
    _draw_slope(plane, _unit(np.array([template[first], template[second]])), ORANGE)
    plane.set_title("Geometric")
    labels = "terms of a sum", "a template", "a normal"
    for ax, label in zip((numbers, picture, plane), labels, strict=True):
        ax.set(xticks=[], yticks=[], xlabel=label)
        ax.spines[:].set_visible(False)
    show(fig)


def _axis_name(pixel: Pixel) -> str:
    row, column, channel = pixel
    return f"{('Red', 'Green', 'Blue')[channel]} of pixel ({row}, {column})"


def _draw_slope(ax: Axes, normal: np.ndarray, color: str) -> None:
    """Draw level sets over the unit square, darker uphill, for a normal no longer than 1."""
    x, y = np.meshgrid([0.0, 1.0], [0.0, 1.0])
    height, levels = normal[0] * (x - 0.5) + normal[1] * (y - 0.5), np.linspace(-0.75, 0.75, 23)
    shades = [(color, opacity) for opacity in np.linspace(0, 0.5, len(levels) - 1)]
    ax.contourf(x, y, height, levels, colors=shades)
    ax.contour(x, y, height, levels, colors=color, linewidths=0.8, linestyles="solid")
    _draw_arrow(ax, np.full(2, 0.5), 0.5 + 0.42 * normal, INK)
    ax.plot(0.5, 0.5, "o", color=INK, markersize=4)
    ax.set_aspect("equal")


def _draw_planes(ax: Axes3D, model: Model, patches: Mapping[int, np.ndarray], limit: float) -> None:
    """Draw each class's score over its patch of the floor, on posts, with its shadow beneath."""
    weights, bias = model
    heights = _square(limit) @ weights.T + bias
    bottom = heights.min() - 0.25 * np.ptp(heights)
    for c, corners in patches.items():
        roof = np.column_stack([corners, corners @ weights[c] + bias[c]])
        shadow = np.column_stack([corners, np.full(len(corners), bottom)])
        for outline, opacity, line, layer in ((shadow, 0.18, 0, 1), (roof, 0.65, 1.2, 3)):
            sheet = Poly3DCollection([outline], zorder=layer, linewidth=line)
            sheet.set(facecolor=(COLORS[c], opacity), edgecolor=COLORS[c])
            ax.add_collection3d(sheet, autolim=False)
        for post in zip(shadow, roof, strict=True):
            ax.plot(*np.transpose(post), ":", color=MUTED, linewidth=0.7, zorder=2)
    ax.set(xlim=(-limit, limit), ylim=(-limit, limit), zlim=(bottom, heights.max()))
    ax.view_init(elev=36, azim=-102)
    ax.set_box_aspect((1, 1, 0.6), zoom=1.06)
    ax.set_axis_off()


def _draw_regions(ax: Axes, model: Model, limit: float, title: str) -> None:
    frame_plane(ax, title, limit=limit)
    for c, color in enumerate(COLORS[: len(model[1])]):
        corners = _region(model, c, limit)
        ax.add_patch(Polygon(corners, facecolor=(color, 0.2), edgecolor=INK, linewidth=1.2))


def _draw_arrow(
    ax: Axes, start: np.ndarray, end: np.ndarray, color: str, *, layer: int = 5
) -> None:
    style = {"arrowstyle": "-|>", "color": color, "linewidth": 1.8, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(end), tuple(start), arrowprops=style, zorder=layer)


def _region(model: Model, winner: int, limit: float) -> np.ndarray:
    """The corners of the part of a square in which `winner` has the highest score."""
    weights, bias = model
    corners = _square(limit)
    for rival in range(len(bias)):
        lead = corners @ (weights[winner] - weights[rival]) + bias[winner] - bias[rival]
        kept = []
        for i in range(len(corners)):
            if lead[i - 1] * lead[i] < 0:  # this side of the polygon crosses the boundary
                share = lead[i - 1] / (lead[i - 1] - lead[i])
                kept.append(corners[i - 1] + share * (corners[i] - corners[i - 1]))
            if lead[i] >= 0:
                kept.append(corners[i])
        corners = np.reshape(kept, (-1, 2))
    return corners


def _square(limit: float) -> np.ndarray:
    return limit * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def _reach(points: np.ndarray) -> float:
    """Half the side of a square that holds the points with room to spare."""
    return 1.45 * float(np.abs(points).max())


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)
