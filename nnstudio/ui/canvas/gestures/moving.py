"""Dragging neurons, layers and notes: around the picture, or to another place in the network."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network import moves
from nnstudio.network.model import Network
from nnstudio.network.parts import (
    Annotation,
    Neuron,
    Part,
    Renumbering,
    WholeConnection,
    WholeLayer,
)
from nnstudio.ui import operations
from nnstudio.ui.canvas.drops import IntoLayer, Slot, draw_doomed
from nnstudio.ui.canvas.geometry import NAMES_FROM
from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.canvas.gestures.snapping import Snapping
from nnstudio.ui.canvas.hits import layer_at
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.canvas.strands import Strand, made_of, touching
from nnstudio.ui.theme import theme

_JUST_MOVING = "Moving changes the picture, not the network. Alt turns snapping off; Esc cancels."
_MOST_PREVIEWED = 24  # neurons, and edges of each on one connection


class Move(Gesture):
    def __init__(self, stage: Stage, start: QPointF, grabbed: Part) -> None:
        super().__init__(stage, start)
        self._parts, self._grabbed = self.editor.selection, grabbed
        self._at_rest = stage.scene
        self._origin = stage.camera.to_diagram(start)
        self._snapping = Snapping(stage.scene, grabbed, self._parts)
        self._neurons = sorted(part for part in self._parts if isinstance(part, Neuron))
        self._seed = int(self.editor.rng.integers(2**31))
        self._target: IntoLayer | Slot | None = None
        self._doomed: list[Strand] = []

    @property
    def _rest(self) -> Scene:
        """The picture as it was before the drag, in which the targets stand still."""
        rest, camera = self._at_rest, self.stage.camera
        if rest.camera != camera:
            self._at_rest = Scene(rest.document, rest.diagram, camera, rest.area)
        return self._at_rest

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.point = point
        target = self._target_at(point)
        if target is None:
            by = self.stage.camera.to_diagram(point) - self._origin
            is_free = bool(modifiers & Qt.KeyboardModifier.AltModifier)
            dx, dy = self._snapping.adjust(by, self.stage.camera.zoom, free=is_free)
            self._target, self.hint, self.cursor = None, _JUST_MOVING, Gesture.cursor
            self.editor.preview(lambda old: self._shifted(old, dx, dy))
        elif target != self._target:
            self._target = target
            self.editor.preview(None)
            self._foresee(target)

    def _shifted(self, document: Document, dx: float, dy: float) -> Document:
        """A note's place is kept in other units than those in which the pointer moves."""
        parts, ruler = self.selected_in(document.network), self._at_rest.diagram.ruler
        for note in document.layout.notes:
            if (part := Annotation(note.key)) in parts:
                across = ruler.stored(ruler.drawn(note.x) + dx) - note.x if dx else 0
                document = operations.shifted(document, [part], across, dy)
        others = [part for part in parts if not isinstance(part, Annotation)]
        return operations.shifted(document, others, dx, dy)

    def _slots(self) -> list[Slot]:
        """The gaps that would take what is dragged."""
        beside = {at + side for at in self._rest.visible_layers for side in (0, 1)}
        if len(self._parts) == 1 and isinstance(self._grabbed, WholeLayer):
            beside -= {self._grabbed.layer, self._grabbed.layer + 1}
        elif len(self._neurons) != len(self._parts):
            return []
        elif len(self._neurons) == 1:
            own = self._neurons[0].layer
            if self._rest.network.sizes[own] == 1:  # it has a layer to itself already
                beside -= {own, own + 1}
        return [Slot(at) for at in sorted(beside)]

    def _target_at(self, point: QPointF) -> IntoLayer | Slot | None:
        rest, layer = self._rest, layer_at(self._rest, point)
        if layer is not None:
            are_all_neurons = len(self._neurons) == len(self._parts)
            is_foreign = are_all_neurons and all(each.layer != layer for each in self._neurons)
            return IntoLayer.at(rest, layer, point) if is_foreign else None
        slot = Slot.nearest(rest, point)
        return slot if slot in self._slots() and slot.rect(rest).contains(point) else None

    def _rewired(self, network: Network) -> Network:
        match self._target, self._grabbed:
            case IntoLayer(layer, index), _:
                return moves.move_neurons(network, self._neurons, layer, index, self._seed)
            case Slot(index), WholeLayer(layer):
                return moves.move_layer(network, layer, index, self._seed)
            case Slot(index), _:
                return moves.split_off_neurons(network, self._neurons, index, self._seed)
        return network

    def _foresee(self, target: IntoLayer | Slot) -> None:
        """Work out what a drop would do, and which edges it would remove."""
        scene, names = self._rest, self._rest.document.names
        try:
            follow = Renumbering(scene.network, self._rewired(scene.network)).follow
        except StudioError as error:
            self._doomed, self.hint, self.cursor = [], str(error), Qt.CursorShape.ForbiddenCursor
            return
        self._doomed = [each for each in scene.strands if not follow(WholeConnection(*each.ends))]
        for neuron in self._neurons[:_MOST_PREVIEWED]:
            for strand in touching(scene.network, neuron, _MOST_PREVIEWED):
                edges = map(strand.edge, range(len(strand)))
                self._doomed += made_of(scene.network, [each for each in edges if not follow(each)])
        place = (
            f"into {names.layer_phrase(target.layer)}"
            if isinstance(target, IntoLayer)
            else target.phrase(scene)
        )
        self.hint = f"Release to move it in the network, {place}. Dotted edges will go."
        self.cursor = Qt.CursorShape.DragMoveCursor

    def finish(self) -> None:
        if self._target is None:
            self.editor.commit_preview("Move")
        else:
            operations.rewire(self.editor, self._parts, self._rewired)

    def paint(self, painter: QPainter) -> None:
        colours, scene = theme.colours, self._rest
        painter.setPen(QPen(colours.faint, 1, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for slot in self._slots() if scene.unit >= NAMES_FROM else ():
            painter.drawRoundedRect(slot.rect(scene), 10, 10)
        if self._target is None:
            self._snapping.paint(painter, self.stage.scene)
            return
        for strand in self._doomed:
            draw_doomed(painter, scene.paths(strand))
        self._target.paint(painter, scene)
        name = scene.document.names.part(self._grabbed)[:30]
        self.paint_name(painter, name)
