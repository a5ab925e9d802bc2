"""The cursor over the forward and backward passes, and the clock that moves it."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from nnstudio.document.lessons.backprop import has_descent
from nnstudio.explain.timeline import Grain, Phase, Step, Timeline
from nnstudio.ui.editor import Editor

_FRAME_MS = 16
_CROSSING_MS, _IN_PLACE_MS = 700, 300
_CROSSES_EDGES = (Phase.SUM, Phase.DELTA, Phase.GRADIENT)
_READING_MS = 700  # how long play rests on a finished step


class Stepper(QObject):
    """Construct it before any view, so that it has followed an edit by the time they redraw."""

    changed = Signal()  # the step, the known values or a setting
    animated = Signal()  # `travel` has moved on

    def __init__(self, editor: Editor, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.editor = editor
        self.timeline = self._timeline(Grain.suiting(editor.network))
        self.step: Step | None = None  # None: not stepping, so every value is live
        self.position = 0
        self.playing = False
        self.travel = 1.0  # how far the step's animation has come, from 0 to 1
        self._speed = 1.0
        self._chosen_grain: Grain | None = None
        self._clock = QElapsedTimer()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        editor.replaced.connect(self._start_afresh)
        editor.changed.connect(self._follow_edit)

    @property
    def count(self) -> int:
        """The last position. It is 0 while there is nothing to compute."""
        return self.timeline.last

    @property
    def grain(self) -> Grain:
        return self.timeline.grain

    @grain.setter
    def grain(self, grain: Grain) -> None:
        self._chosen_grain = grain
        self.timeline = self._timeline(grain)
        if self.step:
            self._go(self.timeline.position_of(self.step), playing=self.playing)
        else:
            self.changed.emit()

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed = speed
        self._announce()

    def known(self, layer: int) -> tuple[int, int]:
        """How many leading neurons of `layer` show their z, and their a, at this moment."""
        network = self.timeline.network
        if self.step is None:
            return network.sizes[layer], network.sizes[layer]
        return self._completed(self.step).known(network, layer)

    def known_deltas(self, layer: int) -> int:
        """How many leading neurons of `layer` show their δ at this moment."""
        if self.step is None:
            return 0
        return self._completed(self.step).known_deltas(self.timeline.network, layer)

    def toggle_play(self) -> None:
        """Pausing lets the step under way finish. At the end, play starts over."""
        if self.playing:
            self.playing = False
            self._announce()
        elif self.step is None or self.position == self.count:
            self._go(0, playing=True)
        else:
            self._go(self.position + 1, playing=True, animate=True)

    def forward(self) -> None:
        if self.step is None:
            self.first()
        else:
            self._go(self.position + 1, animate=self.position < self.count)

    def back(self) -> None:
        self.seek(self.position - 1 if self.step else self.count)

    def first(self) -> None:
        self.seek(0)

    def last(self) -> None:
        self.seek(self.count)

    def seek(self, position: int) -> None:
        self._go(position)

    def leave(self) -> None:
        self.step, self.position, self.playing, self.travel = None, 0, False, 1.0
        self.timeline = self._timeline(self._resting_grain)
        self._announce()

    @property
    def _resting_grain(self) -> Grain:
        return self._chosen_grain or Grain.suiting(self.editor.network)

    def _timeline(self, grain: Grain) -> Timeline:
        document = self.editor.document
        return Timeline(document.network, grain, backward=has_descent(document))

    def _completed(self, step: Step) -> Step:
        return step if self.travel == 1 else self.timeline[self.position - 1]

    def _go(self, position: int, *, playing: bool = False, animate: bool = False) -> None:
        if self.count:
            self.playing, self.travel = playing, 0.0 if animate else 1.0
            self._place(position)
            self._announce()

    def _place(self, position: int) -> None:
        self.position = max(0, min(position, self.count))
        self.step = self.timeline[self.position]
        if self.position == 0:
            self.travel = 1.0

    def _announce(self) -> None:
        if self.travel < 1:
            self._clock.start()
            self._timer.start(_FRAME_MS)
        elif self.playing and self.position < self.count:
            self._timer.start(round(_READING_MS / self._speed))
        else:
            self.playing = False
            self._timer.stop()
        self.changed.emit()

    def _tick(self) -> None:
        if self.step is None or self.travel == 1:
            self._go(self.position + 1, playing=True, animate=self.position < self.count)
            return
        duration = _CROSSING_MS if self.step.phase in _CROSSES_EDGES else _IN_PLACE_MS
        gained = self._clock.restart() * self._speed / duration
        self.travel = min(1.0, self.travel + gained)
        if self.travel < 1:
            self._timer.start(_FRAME_MS)
        else:
            self._announce()
        self.animated.emit()

    def _start_afresh(self) -> None:
        self._chosen_grain = None
        self.leave()

    def _follow_edit(self) -> None:
        old = self.timeline
        grain = old.grain if self.step else self._resting_grain
        before = (self.step, self.position, old.last, old.grain)
        self.timeline = self._timeline(grain)
        if self.step and not self.count:
            self.leave()
            return
        if self.step:
            self._place(self.timeline.follow(self.step, old.network))
        # Training edits on every frame, which must not keep resetting the clock.
        if (self.step, self.position, self.count, grain) != before:
            self._announce()
