"""The bar that plays, steps and scrubs the forward and backward passes."""

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSlider, QStyle, QWidget

from nnstudio.explain.timeline import Grain
from nnstudio.ui.backward.operations import go_backward
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.widgets.basics import Button, Label, magnify_text, row, tooltip
from nnstudio.ui.widgets.fields import Choice

_GRAINS = tuple((grain, f"By {grain}") for grain in Grain)
_SPEEDS = ((0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (8.0, "8×"))
_ICON = QSize(16, 16)
_HANDLE = 14  # as in the style sheet
_NOTHING_TO_STEP = "There is nothing to step through until the network has two layers."
_SET_TARGET = "Set a target, so that the steps go on to the loss, the gradients and the update"
_GO_BACKWARD = "Go to the loss, where the backward pass begins"


class Scrubber(QSlider):
    """A slider that goes straight to the pointer, where a stock one moves by pages."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Step")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(12 * SPACE)
        self.turn: int | None = None  # where the backward part begins

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.turn is None:
            return
        span = self.width() - _HANDLE
        x = _HANDLE / 2 + span * self.turn / self.maximum()
        if abs(span * (self.turn - self.value()) / self.maximum()) > _HANDLE / 2:
            with QPainter(self) as painter:
                mark = QRectF(x - 1, (self.height() - _HANDLE) / 2, 2, _HANDLE)
                painter.fillRect(mark, theme.colours.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            along, span = round(event.position().x()) - _HANDLE // 2, self.width() - _HANDLE
            self.sliderMoved.emit(QStyle.sliderValueFromPosition(0, self.maximum(), along, span))


class Transport(QFrame):
    def __init__(self, stepper: Stepper, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._stepper = stepper
        self.setProperty("role", "card")
        self.first = Button("", stepper.first, icon_name="page-first", tip="First step (Home)")
        self.back = Button("", stepper.back, icon_name="chevron-left", tip="Step back (,)")
        self.play = Button(
            "Play",
            stepper.toggle_play,
            icon_name="play",
            tip="Play or pause (P)",
            role="primary",
        )
        self.forward = Button(
            "", stepper.forward, icon_name="chevron-right", tip="Step forward (.)"
        )
        self.last = Button("", stepper.last, icon_name="page-last", tip="Last step (End)")
        self.leave = Button(
            "",
            stepper.leave,
            icon_name="close",
            tip="Stop stepping and show every value (Esc)",
            role="quiet",
        )
        # Its place is kept, so that no button slides away from under the pointer.
        policy = self.leave.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.leave.setSizePolicy(policy)
        self.scrubber = Scrubber()
        self.scrubber.sliderMoved.connect(stepper.seek)
        self.scrubber.valueChanged.connect(stepper.seek)
        self.counter = Label(role="muted")
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.grain = Choice("Step size", _GRAINS)
        self.grain.setToolTip(tooltip("How much one step computes"))
        self.grain.committed.connect(self._set_grain)
        self.speed = Choice("Speed", _SPEEDS)
        self.speed.setToolTip(tooltip("Speed"))
        self.speed.committed.connect(self._set_speed)
        self.backward = Button(
            "Backward…", lambda: go_backward(stepper.editor, stepper), role="quiet"
        )
        for choice in (self.grain, self.speed):
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys to the canvas

        movers = (self.first, self.back, self.play, self.forward, self.last)
        self._tips = {control: control.toolTip() for control in (*movers, self.scrubber)}
        layout = row(row(*movers, gap=1), self.scrubber, self.counter, margin=2)
        layout.addLayout(row(self.grain, self.speed, self.backward, self.leave, gap=1))
        layout.setStretchFactor(self.scrubber, 1)
        self.setLayout(layout)
        stepper.changed.connect(self._refresh)
        self.magnify(1)

    def magnify(self, factor: float) -> None:
        magnify_text(self, factor)
        self.setMaximumWidth(round(190 * SPACE * factor))
        for button in self.findChildren(Button):
            button.setIconSize(_ICON * factor)
            if button is not self.backward:
                button.setFixedWidth(round((21 if button is self.play else 8) * SPACE * factor))
        self._refresh()

    def _set_grain(self, grain: str) -> None:
        self._stepper.grain = Grain(grain)

    def _set_speed(self, speed: float) -> None:
        self._stepper.speed = speed

    def _refresh(self) -> None:
        stepper, count = self._stepper, self._stepper.count
        turn = self.scrubber.turn = stepper.timeline.turn
        self.scrubber.update()
        self._tips[self.backward] = tooltip(_SET_TARGET if turn is None else _GO_BACKWARD)
        for control, tip in self._tips.items():
            control.setEnabled(count > 0)
            control.setToolTip(tip if count else tooltip(_NOTHING_TO_STEP))
        self.play.setText("Pause" if stepper.playing else "Play")
        self.play.setAccessibleName(self.play.text())
        self.play.show_icon("pause" if stepper.playing else "play")
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(0, count)
            self.scrubber.setValue(stepper.position)
        self.counter.setText(f"{stepper.position} / {count}" if stepper.step else f"{count} steps")
        zeros = "0" * len(str(count))
        measure = self.counter.fontMetrics().horizontalAdvance
        widths = map(measure, (f"{zeros} / {zeros}", f"{zeros} steps"))
        self.counter.setFixedWidth(max(widths) + SPACE)
        self.grain.show_value(stepper.grain)
        self.speed.show_value(stepper.speed)
        self.leave.setVisible(stepper.step is not None)
