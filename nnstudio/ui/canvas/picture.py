"""A document's diagram as a thumbnail."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPixmap

from nnstudio.document.document import Document
from nnstudio.ui.canvas.camera import Camera
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.geometry import Diagram
from nnstudio.ui.canvas.painting import Painting
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.theme import theme


def thumbnail(document: Document, size: QSize, ratio: float) -> QPixmap:
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(theme.colours.canvas)
    area, diagram = QRectF(0, 0, size.width(), size.height()), Diagram(document)
    camera = Camera.fitting(diagram.bounds, area.adjusted(8, 8, -8, -8))
    scene = Scene(document, diagram, camera, area)
    with QPainter(pixmap) as painter:
        painting = Painting(painter, Emphasis(scene), theme.colours)
        painting.frames()
        painting.edges()
        painting.neurons()
    return pixmap
