"""Figures in one style.

The general tools are named here. Figures about one topic have a module each, such as
`pixlearn.plots.nearest`. A `draw_` function adds to axes; the others show a whole figure.
"""

from pixlearn.image_model import as_pictures
from pixlearn.plots.drawing.bars import accuracy_bars
from pixlearn.plots.drawing.images import draw_image, image_grid
from pixlearn.plots.drawing.maps import image_map
from pixlearn.plots.drawing.output import figure, show, table
from pixlearn.plots.drawing.plane import draw_points, draw_regions
from pixlearn.plots.drawing.quick import show_curves, show_images
from pixlearn.plots.drawing.style import use_style

__all__ = [
    "accuracy_bars",
    "as_pictures",
    "draw_image",
    "draw_points",
    "draw_regions",
    "figure",
    "image_grid",
    "image_map",
    "show",
    "show_curves",
    "show_images",
    "table",
]

use_style()
