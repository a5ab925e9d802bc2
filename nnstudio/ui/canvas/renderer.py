"""One frame of the live canvas: the scene, with what the pointer and the stepper add to it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QWidget

from nnstudio.network.parts import Neuron, Part, Renumbering, WholeLayer
from nnstudio.ui.canvas.geometry import NAMES_FROM
from nnstudio.ui.canvas.hits import knob
from nnstudio.ui.canvas.insets import draw_enlarged
from nnstudio.ui.canvas.minimap import draw_minimap
from nnstudio.ui.canvas.painting import FADED, Painting
from nnstudio.ui.canvas.pointer import Pointer
from nnstudio.ui.canvas.spots import Role
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.canvas.surround import draw_footnote, draw_ground
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.cached_picture import CachedPicture

_MOST_FLAGS = 128


class Renderer:
    """Edges and neurons are most of the work, and pointing or animating changes neither."""

    def __init__(self, stage: Stage, pointer: Pointer, canvas: QWidget) -> None:
        self._stage, self._pointer = stage, pointer
        self._flags: tuple[Part, ...] = ()
        self._flagged_network = stage.editor.network
        self._edges, self._neurons = CachedPicture(canvas), CachedPicture(canvas)
        self._captions = CachedPicture(canvas)

    def draw(self, painter: QPainter) -> None:
        emphasis, stepper, colours = self._stage.emphasis, self._stage.stepper, theme.colours
        scene, step = emphasis.scene, emphasis.step

        def draw_edges(into: QPainter) -> None:
            Painting(into, emphasis, colours).edges()

        def draw_neurons(into: QPainter) -> None:
            cached = Painting(into, emphasis, colours)
            cached.neurons(stepper.known)
            cached.bias_nodes()

        def draw_captions(into: QPainter) -> None:
            Painting(into, emphasis, colours).captions()

        lines = (scene.strands, scene.bias_strands)
        edges = self._edges.of((lines, scene.diagram, scene.camera), draw_edges)
        known = [stepper.known(at) for at in scene.visible_layers]
        neurons = self._neurons.of((scene, known), draw_neurons)

        draw_ground(painter, scene, colours)
        painting = Painting(painter, emphasis, colours)
        painting.frames()
        painter.setOpacity(FADED if emphasis.fades_the_rest else 1)
        painter.drawPixmap(0, 0, edges)
        painter.setOpacity(1)
        painting.emphasised_edges()
        painter.drawPixmap(0, 0, neurons)
        painter.drawPixmap(0, 0, self._captions.of(scene.captions, draw_captions))
        painting.rings()
        painting.lit_captions(self._pointer.spot)
        painting.labels()
        painting.notes()
        painting.flow(stepper.travel)
        self._draw_flags(painter)
        self._draw_handle(painter)
        self._draw_enlarged_inset(painter)
        if self._pointer.gesture:
            self._pointer.gesture.paint(painter)
        else:
            draw_footnote(painter, scene, emphasis.labels, colours)
        draw_minimap(painter, scene, colours, step.layer if step else None)

    def flag(self, parts: tuple[Part, ...]) -> None:
        self._flags, self._flagged_network = parts, self._stage.editor.history.document.network

    def _draw_flags(self, painter: QPainter) -> None:
        """Mark the places that a diagnosis speaks of."""
        if not self._flags:
            return
        scene = self._stage.scene
        follow = Renumbering(self._flagged_network, scene.network).follow
        painter.setPen(QPen(theme.colours.bad, 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for part in filter(None, map(follow, self._flags[:_MOST_FLAGS])):
            rect = scene.rect_of(part).adjusted(-2.5, -2.5, 2.5, 2.5)
            radius = rect.height() / 2 if isinstance(part, Neuron) else 12
            painter.drawRoundedRect(rect, radius, radius)

    def _draw_enlarged_inset(self, painter: QPainter) -> None:
        spot, scene = self._pointer.spot, self._stage.scene
        neuron = spot.part if spot and spot.role is Role.NEURON else None
        if isinstance(neuron, Neuron) and neuron.layer in scene.diagram.proportions.insets:
            rect = scene.neuron_rect(neuron)
            draw_enlarged(painter, scene.document, neuron, rect, scene.area, theme.colours)

    def _draw_handle(self, painter: QPainter) -> None:
        """A knob on the rim of what is pointed at, from which an edge can be drawn."""
        spot, scene = self._pointer.spot, self._stage.scene
        if spot is None or not isinstance(spot.part, Neuron | WholeLayer):
            return
        if spot.part.layer == len(scene.frames) - 1 or scene.unit < NAMES_FROM:
            return
        if isinstance(spot.part, Neuron) and scene.is_compact(spot.part.layer):
            return
        painter.setPen(QPen(theme.colours.accent, 1.5))
        painter.setBrush(theme.colours.accent if spot.role == Role.RIM else theme.colours.surface)
        painter.drawEllipse(knob(scene, spot.part), 4.5, 4.5)
