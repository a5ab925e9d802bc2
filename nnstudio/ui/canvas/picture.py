"""A document's diagram as a picture."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPixmap

from nnstudio.document.document import Document
from nnstudio.ui.canvas.camera import Camera
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.geometry import Diagram
from nnstudio.ui.canvas.painting import Painting
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.theme import Colours, theme


def thumbnail(document: Document, size: QSize, ratio: float) -> QPixmap:
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.colours.canvas)
    area, diagram = QRectF(0, 0, size.width(), size.height()), Diagram(document)
    camera = Camera.fitting(diagram.bounds, area.adjusted(8, 8, -8, -8))
    with QPainter(pixmap) as painter:
        painting = Painting(
            painter, Emphasis(Scene(document, diagram, camera, area)), theme.colours
        )
        painting.frames()
        painting.edges()
        painting.neurons()
    return pixmap


def draw_figure(painter: QPainter, document: Document, area: QRectF, colours: Colours) -> None:
    """The diagram fitted to `area`, as a still with no editing handles."""
    diagram = Diagram(document)
    bounds = diagram.bounds.adjusted(-4, -4, 4, 4)
    fitted = Camera.fitting(bounds, area)
    # Laid out at natural size and then scaled, so that a small figure keeps its numbers.
    painter.save()
    painter.translate(fitted.x, fitted.y)
    painter.scale(fitted.zoom, fitted.zoom)
    Painting(painter, Emphasis(Scene(document, diagram, Camera(), bounds)), colours).still()
    painter.restore()
