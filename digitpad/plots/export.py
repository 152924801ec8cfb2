"""A sheet as a matplotlib figure, for a file or a notebook."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox, Transform, TransformedBbox

from digitpad.plots import shapes
from digitpad.plots.geometry import Rect
from digitpad.plots.sheet import Sheet


@contextmanager
def default_style() -> Iterator[None]:
    """Set aside the user's matplotlibrc and rcParams, for which no plot here is laid out."""
    with matplotlib.style.context("default"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a file's name may be in any script
        yield


class NotebookFigure(Figure):
    """matplotlib reads its settings again whenever a figure is drawn, measured or saved."""

    def draw(self, renderer: Any) -> None:
        with default_style():
            super().draw(renderer)

    def get_tightbbox(self, *args: Any, **options: Any) -> Any:
        with default_style():
            return super().get_tightbbox(*args, **options)

    def savefig(self, *args: Any, **options: Any) -> None:
        with default_style():
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        """Lets a notebook show the figure without pyplot."""
        buffer = io.BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def as_figure(sheet: Sheet) -> Figure:
    with default_style():
        size = sheet.width / 72, sheet.height / 72
        figure = NotebookFigure(size, dpi=90, facecolor=sheet.theme.surface)
        # One axes without a frame, whose coordinates are the sheet's.
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, sheet.width), ylim=(sheet.height, 0))
        axes.set_axis_off()
        for shape in sheet.shapes:
            artist = _artist(shape, axes.transData)
            clip = artist.get_clip_box()
            axes.add_artist(artist).set_clip_box(clip)  # the axes would put their own in its place
            artist.set_zorder(0)  # so that they lie over each other in order, as on the screen
    return figure


def _artist(shape: shapes.Shape, points: Transform) -> Artist:
    def box(rect: Rect) -> TransformedBbox:
        return TransformedBbox(Bbox([[rect.x, rect.y], [rect.right, rect.bottom]]), points)

    style: dict[str, Any] = {"transform": points}
    match shape:
        case shapes.Text(x, y, text, size, colour, align, is_bold):
            style |= {"ha": align, "va": "baseline", "weight": "bold" if is_bold else "normal"}
            baseline = y + shapes.BASELINE * size
            return Text(x, baseline, text, size=size, color=colour, parse_math=False, **style)
        case shapes.Picture(rect, pixels):
            image = BboxImage(box(rect), interpolation="nearest")
            image.set_data(pixels)
            return image
        case shapes.Boxes(rects, fill, edge, pen):
            corners = [
                [(r.x, r.y), (r.right, r.y), (r.right, r.bottom), (r.x, r.bottom)] for r in rects
            ]
            style |= {"facecolors": fill or "none", "edgecolors": edge or "none"}
            return PolyCollection(corners, linewidths=pen, **style)
        case shapes.Lines(paths, colour, pen, opacity, dashes, inside):
            style |= {"linestyles": [(0, dashes or None)], "joinstyle": "round"}
            style |= {"capstyle": "butt" if dashes else "round"}
            lines = LineCollection(paths, colors=colour, linewidths=pen, alpha=opacity, **style)
            lines.set_clip_box(box(inside) if inside else None)
            return lines
        case shapes.Dots(places, colour, size):
            style |= {"marker": "o", "linestyle": "", "markeredgewidth": 0}
            return Line2D(*places.T, color=colour, markersize=size, **style)
