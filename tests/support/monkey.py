"""A seeded user who makes random gestures on a real window."""

import random

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.ui.canvas.hits import layer_handle
from nnstudio.ui.canvas.palette import Palette
from nnstudio.ui.canvas.spots import Role
from tests.support.gui import activate
from tests.support.hand import LEFT, PLAIN, Hand

_SHIFT, _CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
TEXTS = ("1", "2", "3", "5", "0", "-1.5", "1/3", "1e300", "1/0", "5000", "", "<b>x", "a long name")
_KEYS = (
    *("Left", "Right", "Up", "Down", "Shift+Right", "Shift+Down", "Alt+Left", "Alt+Shift+Down"),
    *("E", "Shift+E", "L", "+", "-", "Ctrl+[", "Ctrl+]", "Ctrl+A", "Esc"),
)
_INTERRUPTIONS = (
    "Esc",
    "Ctrl+Z",
    "Ctrl+Y",
    "Del",
    "Ctrl+D",
    "Ctrl+A",
    "Return",
    ".",
    "F",
    "Ctrl+]",
)
_CROWDED = 40  # neurons, past which the monkey stops multiplying them


def gesture(weight):
    """Put a method in the repertoire. A subclass adds its own in the same way."""

    def mark(method):
        method.weight = weight
        return method

    return mark


class Monkey:
    """`act` makes one whole gesture. `log` says what was done, for a failure's report."""

    def __init__(self, window, seed):
        self.window, self.canvas, self.editor = window, window.canvas, window.editor
        self.hand, self.random, self.log = Hand(window), random.Random(seed), []
        self.editor.rng = np.random.default_rng(seed)
        QApplication.clipboard().clear()
        methods = (getattr(type(self), name) for name in dir(type(self)))
        self.repertoire = {each: each.weight for each in methods if hasattr(each, "weight")}

    def act(self):
        (chosen,) = self.random.choices(list(self.repertoire), list(self.repertoire.values()))
        self.log.append(chosen.__name__)
        activate(self.window)
        self.canvas.setFocus()
        chosen(self)
        self._answer_what_opened()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as a running loop does

    def pick(self, *options):
        return self.random.choice(options)

    def press(self, *options):
        keys = self.pick(*options)
        self.log[-1] += f" {keys}"
        self.hand.press(keys)

    def anywhere(self):
        width, height = self.canvas.width(), self.canvas.height()
        return QPointF(self.random.randrange(1, width), self.random.randrange(1, height))

    def one_of(self, places):
        """A point on one of the places that are in view, or else anywhere."""
        points = [each for each in map(self.hand.at, places) if self.canvas.rect().contains(each)]
        return self.pick(*points) if points else self.anywhere()

    def neuron(self):
        return self.one_of(self._neurons())

    def layer(self):
        return self.one_of(map(WholeLayer, self.hand.scene.visible_layers))

    def note(self):
        return self.one_of(rect.center() for rect in self.hand.scene.notes.values())

    def edge(self):
        strands = self.hand.scene.strands
        return self.one_of(each.edge(self.random.randrange(len(each))) for each in strands)

    def gap(self):
        count = len(self.hand.scene.frames)
        return self.one_of(map(self.hand.gap, range(count + 1) if count else ()))

    def caption(self, *roles):
        captions = (*self.canvas.stage.emphasis.labels, *self.hand.scene.captions)
        return self.one_of(c.rect.center() for c in captions if not roles or c.spot.role in roles)

    def thing(self):
        return self.pick(self.neuron, self.neuron, self.layer, self.edge, self.note, self.caption)()

    def target(self):
        return self.pick(self.neuron, self.layer, self.gap, self.gap, self.anywhere)()

    def drag(self, start, end, **how):
        """One drag in four is interrupted by a key or the wheel before it is let go."""
        let_go = self.hand.hold(start, end, **how)
        self.canvas.repaint()
        if self.random.random() < 0.25:
            if self.random.random() < 0.2:
                self.hand.wheel(end, self.pick(-4, 2), _CTRL)
            else:
                self.press("Esc", "Ctrl+Z", *_INTERRUPTIONS)
            widget = how.get("widget", self.canvas)
            onward = self.canvas.mapToGlobal(self.hand.at(self.target()))
            QTest.mouseMove(widget, widget.mapFromGlobal(onward))
            self.canvas.repaint()
        let_go()

    @gesture(4)
    def drop_from_palette(self):
        self.drag(None, self.target(), widget=self._palette_entry())

    @gesture(1)
    def click_palette(self):
        QTest.mouseClick(self._palette_entry(), LEFT)

    @gesture(6)
    def move(self):
        self.drag(self.pick(self.neuron, self.neuron, self.layer, self.note)(), self.target())

    @gesture(3)
    def connect(self):
        scene = self.hand.scene
        handles = [layer_handle(scene, at).center() for at in scene.visible_layers]
        start = self.one_of([*handles, *map(self.hand.rim, self._neurons())])
        self.drag(start, self.pick(self.neuron, self.layer)())

    @gesture(2)
    def box_select(self):
        self.drag(self.anywhere(), self.anywhere(), modifiers=self.pick(PLAIN, _SHIFT))

    @gesture(3)
    def select(self):
        self.hand.click(self.thing(), self.pick(PLAIN, _SHIFT, _CTRL))

    @gesture(1)
    def hover(self):
        self.hand.hover(self.thing())

    @gesture(2)
    def scrub(self):
        start = QPointF(self.caption(Role.WEIGHT, Role.BIAS))
        end = start + QPointF(self.random.randint(-80, 80), 0)
        self.drag(start, end, modifiers=self.pick(PLAIN, _SHIFT))

    @gesture(4)
    def edit_in_place(self):
        if self.pick(True, True, False):
            self.hand.double_click(self.thing())
        else:
            self.press("Return", "F2")

    @gesture(2)
    def use_layer_button(self):
        point = self.caption(Role.SMALLER, Role.LARGER, Role.SIZE, Role.ACTIVATION)
        self.drag(point, point)

    @gesture(4)
    def use_keys(self):
        for _ in range(3):
            self.press(*_KEYS)

    @gesture(2)
    def delete(self):
        self.hand.click(self.thing(), self.pick(PLAIN, PLAIN, _SHIFT))
        self._answer_what_opened()
        self.press("Del", "Backspace", "Ctrl+X")

    @gesture(3)
    def use_clipboard(self):
        if sum(self.editor.network.sizes) < _CROWDED:
            self.press("Ctrl+C", "Ctrl+V", "Ctrl+D")
            self.press("Ctrl+C", "Ctrl+V")

    @gesture(1)
    def zoom_or_pan(self):
        self.hand.wheel(self.anywhere(), self.pick(-5, -1, 1, 3), self.pick(_CTRL, _SHIFT, PLAIN))
        self.drag(self.anywhere(), self.anywhere(), button=Qt.MouseButton.MiddleButton)
        self.press("Ctrl+=", "Ctrl+-", "Ctrl+0", "F")

    @gesture(2)
    def fit(self):
        self.press("F")

    @gesture(2)
    def step(self):
        self.press(".", ".", ",", "Home", "End")
        self.press("F")  # ends the camera's glide, whose progress would depend on the clock

    @gesture(3)
    def undo_or_redo(self):
        for _ in range(self.pick(1, 1, 3)):
            self.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z")

    def choose_from(self, menu):
        entry = menu.actionGeometry(self.pick(*menu.actions()))
        QTest.mouseClick(menu, LEFT, PLAIN, entry.center())
        menu.close()

    def _neurons(self):
        visible = self.hand.scene.visible_neurons
        return [Neuron(at, index) for at, indices in visible.items() for index in indices]

    def _palette_entry(self):
        entries = self.window.findChild(Palette).entries
        return entries[self.pick("neuron", "neuron", "neuron", "note", *entries)]

    def _answer_what_opened(self):
        """Type into any field and choose from any menu, until the canvas has the keys again."""
        for _ in range(3):
            if menu := QApplication.activePopupWidget():
                self.choose_from(menu)
            elif isinstance(field := self.window.focusWidget(), QLineEdit | QPlainTextEdit):
                text = self.pick(*TEXTS)
                self.log[-1] += f" {text!r}"
                QTest.keyClick(field, Qt.Key.Key_Backspace)
                QTest.keyClicks(field, text)
                if self.random.random() < 0.2:
                    self.hand.click(self.thing())
                else:
                    self.press("Return", "Return", "Tab", "Shift+Backtab", "Esc")
        while menu := QApplication.activePopupWidget():
            menu.close()
        if self.window.focusWidget() is not self.canvas:
            self.press("Esc")
