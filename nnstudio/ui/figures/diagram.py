"""The diagram as a figure: the canvas's own scene at natural size, cropped to what is drawn."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.ui.canvas.camera import Camera
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.geometry import Diagram
from nnstudio.ui.canvas.painting import Painting
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.theme import LIGHT

_MARGIN = 6
_WIDER_FONT = 0.15  # how much longer the last names may get in the font of an SVG's viewer
_MOST_QUICK_NEURONS = 150


def figure_scene(
    document: Document, *, values: bool = True, answered: bool = True, whole_names: bool = False
) -> tuple[Scene, QRectF]:
    """The whole network, and the rectangle that it fills."""
    if not document.network.layers:
        raise StudioError("The network has no layers, so there is nothing to draw.")
    # Maps in neurons are bitmaps, and a target is a state of the stepper, not of the network.
    document = replace(
        document, neuron_maps=False, target=document.target if document.exercise else ()
    )
    diagram = Diagram(document, whole_names=whole_names)
    scene = Scene(document, diagram, Camera(), diagram.bounds, values=values, answered=answered)
    crop = QRectF()
    texts = (each.rect for each in (*scene.captions, *Emphasis(scene).labels))
    for rect in (*scene.frames, *scene.notes.values(), *diagram.bias_nodes.values(), *texts):
        crop |= rect
    crop.setTop(min([crop.top(), *(float(paths[..., 1].min()) for paths in scene.strand_paths)]))
    return scene, QRectF(crop.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toAlignedRect())


def is_slow_to_draw(document: Document) -> bool:
    return sum(document.network.sizes) > _MOST_QUICK_NEURONS


def diagram_drawing(document: Document, *, values: bool = True) -> Drawing:
    scene, crop = figure_scene(document, values=values, whole_names=True)
    beyond = crop.right() - max(frame.right() for frame in scene.frames) - _MARGIN
    crop.adjust(0, 0, round(_WIDER_FONT * beyond), 0)

    def draw(painter: QPainter) -> None:
        painter.translate(-crop.topLeft())
        Painting(painter, Emphasis(scene), LIGHT).still()

    return Drawing(crop.size(), draw, is_slow=is_slow_to_draw(document))
