"""A drawing as SVG, PDF, PNG or TikZ."""

import re

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from nnstudio.errors import StudioError
from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.figures.tikz import svg_to_tikz

FORMATS = {".svg": "SVG", ".pdf": "PDF", ".png": "PNG", ".tex": "TikZ"}
MOST_PIXELS = 100_000_000
_LONGEST_SIDE = 32_767  # of what QPainter can fill
_LONGEST_PAGE = 14_400  # points; PDF readers show no more
_DOTS_PER_INCH = 96
# Nearly every viewer has Helvetica or Arial, and text in them is no wider than in Inter.
_SVG_FONTS = b'font-family="Inter, Helvetica, Arial, sans-serif"'


def as_svg(drawing: Drawing) -> bytes:
    versions = QSvgGenerator.SvgVersion
    buffer = _buffer()
    generator = QSvgGenerator(versions.Svg11 if drawing.clips else versions.SvgTiny12)
    generator.setOutputDevice(buffer)
    generator.setResolution(_DOTS_PER_INCH)
    generator.setSize(drawing.size.toSize())
    generator.setViewBox(QRectF(QPointF(), drawing.size))
    generator.setTitle("Made with nnstudio")
    generator.setDescription(" ")
    _paint(drawing, generator, 1)
    return re.sub(rb'font-family="[^"]*"', _SVG_FONTS, _content(buffer))


def as_pdf(drawing: Drawing) -> bytes:
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setCreator("nnstudio")
    writer.setResolution(_DOTS_PER_INCH)
    points = drawing.size * (72 / _DOTS_PER_INCH)
    scale = min(1.0, _LONGEST_PAGE / max(points.width(), points.height()))
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points * scale, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    _paint(drawing, writer, scale)
    return _content(buffer)


def as_image(drawing: Drawing, scale: float = 2, transparent: bool = False) -> QImage:
    if not 0 < scale < float("inf"):
        raise StudioError("The scale must be a number above 0.")
    size = drawing.size * scale
    if (
        size.width() * size.height() > MOST_PIXELS
        or max(size.width(), size.height()) > _LONGEST_SIDE
    ):
        raise StudioError(
            f"The picture would be {size.width():,.0f} × {size.height():,.0f} pixels, which is too "
            "large. Use a smaller scale, or SVG or PDF."
        )
    image = QImage(
        size.expandedTo(QSizeF(1, 1)).toSize(), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(Qt.GlobalColor.transparent if transparent else Qt.GlobalColor.white)
    _paint(drawing, image, scale)
    return image


def as_png(drawing: Drawing, scale: float = 2, transparent: bool = False) -> bytes:
    return compressed(as_image(drawing, scale, transparent))


def compressed(image: QImage) -> bytes:
    """A PNG file. This takes far longer than painting, and any thread may do it."""
    buffer = _buffer()
    QImageWriter(buffer, b"png").write(image)
    return _content(buffer)


def as_tikz(drawing: Drawing) -> bytes:
    return svg_to_tikz(as_svg(drawing)).encode()


def _paint(drawing: Drawing, device: QPaintDevice, scale: float) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        drawing.draw(painter)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def figure_file(drawing: Drawing, suffix: str, scale: float, transparent: bool) -> bytes:
    """`scale` and `transparent` are for PNG only."""
    if suffix == ".png":
        return as_png(drawing, scale, transparent)
    return {".svg": as_svg, ".pdf": as_pdf, ".tex": as_tikz}[suffix](drawing)
