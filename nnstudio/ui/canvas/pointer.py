"""Turns presses, moves and releases into selections, clicks and one gesture at a time."""

from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from nnstudio.network.parts import Annotation, Bias, Edge, Neuron, Part, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.canvas.gestures.base import Gesture, Pan
from nnstudio.ui.canvas.gestures.connecting import Connect
from nnstudio.ui.canvas.gestures.drawing import Draw, with_pixels
from nnstudio.ui.canvas.gestures.moving import Move
from nnstudio.ui.canvas.gestures.scrubbing import Scrub
from nnstudio.ui.canvas.gestures.selecting import BoxSelect
from nnstudio.ui.canvas.hits import spot_at
from nnstudio.ui.canvas.in_place import InPlaceEditor
from nnstudio.ui.canvas.minimap import Navigate, minimap_rect
from nnstudio.ui.canvas.spots import Role, Spot
from nnstudio.ui.canvas.stage import Stage

DRAG_DISTANCE = 4
_Grabbed = TypeVar("_Grabbed", bound=Part)
_EXTENDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_PUSHED = (Role.SMALLER, Role.LARGER, Role.ACTIVATION, Role.CLEAR)
_BUTTONS = (*_PUSHED, Role.SIZE, Role.BLANK)


class Pointer(QObject):
    changed = Signal()  # the spot under the pointer, or the gesture

    def __init__(self, stage: Stage, in_place: InPlaceEditor, parent: QObject) -> None:
        super().__init__(parent)
        self._stage, self._editor, self._in_place = stage, stage.editor, in_place
        self.spot: Spot | None = None
        self.gesture: Gesture | None = None
        self.wants_to_pan = False  # Space is down
        self._pressed_at: QPointF | None = None
        self._last_pressed: Spot | None = None

    def press(self, event: QMouseEvent) -> None:
        if self.gesture:
            return
        point, button = event.position(), event.button()
        if button == Qt.MouseButton.MiddleButton or self.wants_to_pan:
            self.begin(Pan(self._stage, point))
            return
        if minimap_rect(self._stage.scene).contains(point):
            self.begin(Navigate(self._stage, point))
            self.move(point, event.modifiers())
            return
        self._point_at(spot_at(self._stage.emphasis, point))
        self._last_pressed = self.spot
        part, selection = self.spot and self.spot.part, self._editor.selection
        if event.modifiers() & _EXTENDING:
            if part:
                others = [each for each in selection if each != part]
                self._editor.select(others if part in selection else [*others, part])
        elif part not in selection:
            self._editor.select([part] if part else [])
        self._pressed_at = point if button == Qt.MouseButton.LeftButton else None

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        if self._pressed_at is not None and not self.gesture:
            if (point - self._pressed_at).manhattanLength() < DRAG_DISTANCE:
                return
            self.begin(self._gesture_from(self._pressed_at))
        if self.gesture:
            self.gesture.move(point, modifiers)
            self.changed.emit()
        elif minimap_rect(self._stage.scene).contains(point):
            self._point_at(None)
        else:
            self._point_at(spot_at(self._stage.emphasis, point))

    def release(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        gesture, was_pressed = self.gesture, self._pressed_at is not None
        self.gesture, self._pressed_at = None, None
        if gesture:
            gesture.finish()
        elif was_pressed and self.spot and not modifiers & _EXTENDING:
            self._click(self.spot)
        inside = self._stage.scene.area.contains(point) and not self._in_place.field
        self._point_at(spot_at(self._stage.emphasis, point) if inside else None)
        self.changed.emit()

    def double_click(self, event: QMouseEvent) -> None:
        """Edit what the first click was on: it changed the selection, and so the labels."""
        spot = self._last_pressed
        if event.button() != Qt.MouseButton.LeftButton or not spot or spot.role in _PUSHED:
            self.press(event)  # two quick clicks on + are two clicks
        else:
            self._point_at(None)
            self._in_place.open(spot)

    def begin(self, gesture: Gesture) -> None:
        self.gesture, self._pressed_at, self._last_pressed = gesture, None, None
        self._point_at(None)
        self.changed.emit()

    def cancel(self) -> None:
        """Abandon any gesture, and forget what the pointer was over."""
        gesture, self.gesture, self._pressed_at, self.spot = self.gesture, None, None, None
        self._last_pressed = None
        if gesture:
            gesture.cancel()
        self.changed.emit()

    def leave(self) -> None:
        if self._pressed_at is None:
            self._point_at(None)

    def _gesture_from(self, start: QPointF) -> Gesture:
        stage, spot = self._stage, self.spot
        match spot:
            case Spot(Role.RIM, (Neuron() | WholeLayer()) as origin):
                return Connect(stage, start, origin)
            case Spot(Role.PIXEL):
                self._editor.select([])
                return Draw(stage, start)
            case Spot(Role.WEIGHT | Role.BIAS, (Edge() | Bias()) as part):
                return Scrub(stage, start, self._grab(part))
            case Spot(_, Neuron(layer)) if stage.scene.is_compact(layer):
                return Move(stage, start, self._grab(WholeLayer(layer)))
            case Spot(_, (Neuron() | WholeLayer() | Annotation()) as part):
                return Move(stage, start, self._grab(part))
        if spot and self._editor.selection == (spot.part,):
            self._editor.select([])  # a box often has to start on an edge
        return BoxSelect(stage, start)

    def _grab(self, part: _Grabbed) -> _Grabbed:
        if part not in self._editor.selection:
            self._editor.select([part])
        return part

    def _click(self, spot: Spot) -> None:
        self._editor.select([spot.part])
        match spot:
            case Spot(Role.ACTIVATION, WholeLayer(layer)):
                self._in_place.choose_activation(layer)
            case Spot(Role.CLEAR):
                self._editor.select([])
                blank = np.zeros(self._editor.network.sizes[0])
                self._editor.apply("Clear picture", lambda document: with_pixels(document, blank))
            case Spot(Role.SIZE | Role.BLANK):
                self._in_place.open(spot)
            case Spot(Role.SMALLER | Role.LARGER, WholeLayer(layer)):
                self._resize(spot, layer)

    def _resize(self, button: Spot, layer: int) -> None:
        """Add or remove one neuron, keeping the button under the pointer for the next click."""
        stage = self._stage

        def places() -> list[QPointF]:
            return [each.rect.center() for each in stage.scene.captions if each.spot == button]

        before, unit = places(), stage.scene.unit
        if not before:  # zoomed or scrolled out of sight while it was pressed
            return
        stage.hold(QPointF())
        size = self._editor.network.sizes[layer] + (1 if button.role == Role.LARGER else -1)
        operations.resize_layer(self._editor, layer, size)
        stage.hold(QPointF(), unit / stage.scene.unit)  # the headings keep their size and room
        frame = stage.scene.frames[layer]
        foot = QPointF(frame.center().x(), frame.bottom())
        stage.hold(before[0] - foot)  # brings the button back into view
        for after in places():
            stage.hold(before[0] - after)

    def _point_at(self, spot: Spot | None) -> None:
        if self._stage.is_held and not (spot and spot.role in _BUTTONS):
            self._stage.release()
        self._editor.point_at(spot.part if spot and spot.role is not Role.PIXEL else None)
        if spot != self.spot:
            self.spot = spot
            self.changed.emit()
