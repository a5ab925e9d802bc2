"""Working the canvas with real mouse and key events."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.network.parts import Edge, Neuron
from nnstudio.ui.canvas.geometry import along
from nnstudio.ui.canvas.palette import Palette
from nnstudio.ui.canvas.spots import Spot
from nnstudio.ui.canvas.strands import made_of
from tests.support.gui import press

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def turn_wheel(widget, point, steps, modifiers=PLAIN):
    turn = QWheelEvent(
        QPointF(point),
        widget.mapToGlobal(QPointF(point)),
        QPoint(),
        QPoint(0, 120 * steps),
        Qt.MouseButton.NoButton,
        modifiers,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(widget, turn)


class Hand:
    """Places are points on the canvas, or parts, or the spots of captions."""

    def __init__(self, window):
        self.window, self.canvas, self.editor = window, window.canvas, window.editor

    @property
    def scene(self):
        return self.canvas.stage.scene

    def at(self, place):
        scene = self.scene
        if isinstance(place, QPoint | QPointF):
            point = QPointF(place)
        elif isinstance(place, Neuron):
            point = scene.neuron_rect(place).center()
        elif isinstance(place, Edge):
            point = QPointF(*along(scene.paths(made_of(scene.network, [place])[0]), 0.62)[0])
        elif isinstance(place, Spot):
            captions = (*self.canvas.stage.emphasis.labels, *scene.captions)
            point = next(each.rect.center() for each in captions if each.spot == place)
        else:
            point = scene.frames[place.layer].topLeft() + QPointF(9, 12)
        return point.toPoint()

    def rim(self, neuron):
        rect = self.scene.neuron_rect(neuron)
        return QPointF(rect.right() + 1, rect.center().y())

    def gap(self, slot):
        x = self.scene.diagram.slot_x(slot)
        return self.scene.camera.point(QPointF(x, 0))

    def hover(self, place):
        QTest.mouseMove(self.canvas, self.at(place))
        QApplication.processEvents()

    def click(self, place, modifiers=PLAIN, button=LEFT):
        QTest.mouseClick(self.canvas, button, modifiers, self.at(place))

    def double_click(self, place):
        point = self.at(place)
        QTest.mouseClick(self.canvas, LEFT, PLAIN, point)
        QTest.mouseDClick(self.canvas, LEFT, PLAIN, point)
        QTest.mouseRelease(self.canvas, LEFT, PLAIN, point)

    def hold(self, start, end, button=LEFT, modifiers=PLAIN, widget=None):
        """Press and move. Returns the function that lets go."""
        widget = widget or self.canvas
        first = widget.rect().center() if start is None else self.at(start)
        last = widget.mapFromGlobal(self.canvas.mapToGlobal(self.at(end)))
        QTest.mousePress(widget, button, modifiers, first)
        QTest.mouseMove(widget, (first + last) / 2)
        QTest.mouseMove(widget, last)
        return lambda: QTest.mouseRelease(widget, button, modifiers, last)

    def drag(self, start, end, **how):
        self.hold(start, end, **how)()

    def drag_in(self, kind, end):
        self.drag(None, end, widget=self.window.findChild(Palette).entries[kind])

    def type(self, text, then="Return"):
        QTest.keyClicks(self.window.focusWidget(), text)
        self.press(then)

    def press(self, keys):
        press(self.window, keys)

    def wheel(self, place, steps, modifiers=PLAIN):
        turn_wheel(self.canvas, self.at(place), steps, modifiers)

    def colour_at(self, place):
        return self.canvas.grab().toImage().pixelColor(self.at(place))
