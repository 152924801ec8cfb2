"""A sheet's shapes, painted with Qt. `digitpad.plots.export` does the same with matplotlib."""

from functools import cache, lru_cache
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from digitpad.ink.lines import Array
from digitpad.plots import shapes
from digitpad.plots.geometry import Rect
from digitpad.plots.sheet import Sheet

ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
SMOOTH = QPainter.RenderHint.Antialiasing
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
BEFORE_X = {"left": 0, "center": 0.5, "right": 1}  # the share of a text that lies left of its x

colour_of = cache(QColor)


def paint(painter: QPainter, sheet: Sheet, zoom: float) -> None:
    """`zoom` is pixels a point. Qt's own scaling would blur text, and is slower."""

    def place(rect: Rect) -> QRectF:
        return QRectF(rect.x * zoom, rect.y * zoom, rect.width * zoom, rect.height * zoom)

    painter.fillRect(painter.viewport(), colour_of(sheet.theme.surface))
    # Each call to Qt takes long, so what a shape has in common with the last is not set again.
    for kind, alike in groupby(sheet.shapes, type):
        painter.setRenderHint(SMOOTH, kind in (shapes.Lines, shapes.Dots))
        font, ink = None, ""
        for shape in alike:
            match shape:
                case shapes.Text(x, y, text, size, colour, align, is_bold):
                    pixels = round(size * zoom)
                    if font != (pixels, is_bold):
                        painter.setFont(_font(pixels, is_bold))
                    if ink != colour:
                        painter.setPen(colour_of(colour))
                    font, ink = (pixels, is_bold), colour
                    before = BEFORE_X[align] and BEFORE_X[align] * _width(text, pixels, is_bold)
                    baseline = (y + shapes.BASELINE * size) * zoom
                    painter.drawText(round(x * zoom - before), round(baseline), text)
                case shapes.Picture(rect, colours):
                    painter.drawImage(place(rect), to_image(colours))
                case shapes.Boxes(rects, fill, edge, pen):
                    painter.setPen(QPen(colour_of(edge), pen * zoom) if edge else NO_PEN)
                    painter.setBrush(colour_of(fill) if fill else NO_BRUSH)
                    painter.drawRects([place(rect) for rect in rects])
                case shapes.Lines(paths, colour, pen, opacity, dashes, inside):
                    are_straight = all(len(path) == 2 for path in paths)
                    painter.setPen(_pen(colour, pen * zoom, opacity, dashes, are_straight))
                    if inside:
                        painter.setClipRect(place(inside).toAlignedRect())
                    # Qt has a short cut for single lines with flat ends, several times as fast.
                    draw = painter.drawLines if are_straight else painter.drawPolyline
                    for path in paths:
                        draw(_points(path * zoom))
                    if inside:
                        painter.setClipping(False)
                case shapes.Dots(points, colour, size):
                    painter.setPen(_pen(colour, size * zoom))
                    painter.drawPoints(_points(points * zoom))


def to_image(pixels: Array) -> QImage:
    """An image that owns a copy of grey or RGB bytes, (height, width, channels)."""
    height, width, channels = pixels.shape
    form = QImage.Format.Format_RGB888 if channels == 3 else QImage.Format.Format_Grayscale8
    borrowed = QImage(np.ascontiguousarray(pixels).data, width, height, width * channels, form)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)  # which Qt enlarges fastest


def _points(places: Array) -> list[QPointF]:
    return [QPointF(x, y) for x, y in places.tolist()]


def _pen(
    colour: str, width: float, opacity: float = 1, dashes: shapes.Dashes = (), is_flat: bool = False
) -> QPen:
    ink = QColor(colour)
    ink.setAlphaF(opacity)
    pen = QPen(ink, width, *ROUND)
    if dashes or is_flat:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes:
        pen.setDashPattern(dashes)
    return pen


@cache
def _font(pixels: int, is_bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(is_bold)
    return font


@lru_cache(4096)
def _width(text: str, pixels: int, is_bold: bool) -> float:
    return QFontMetricsF(_font(pixels, is_bold)).horizontalAdvance(text)
