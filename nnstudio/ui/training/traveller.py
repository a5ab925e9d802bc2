"""Shows the whole window an earlier epoch, until the user goes on from there or returns."""

from PySide6.QtCore import QObject, Signal

from nnstudio.document import time_travel
from nnstudio.network.model import Network
from nnstudio.training.snapshots import Moment
from nnstudio.ui.editor import Editor
from nnstudio.ui.training.controller import TrainingController


class Traveller(QObject):
    moved = Signal()  # `moment` is another one

    def __init__(self, editor: Editor, controller: TrainingController, parent: QObject) -> None:
        super().__init__(parent)
        self.moment: Moment | None = None  # None in the present
        self._editor, self._controller = editor, controller
        self._present: Network | None = None
        self._past: Network | None = None
        editor.changed.connect(self._notice_change)
        controller.state_changed.connect(self._notice_training)

    @property
    def in_another_shape(self) -> bool:
        """Whether the neurons on show are not those that an edit would reach."""
        past, present = self._past, self._present
        if not (self.moment and past and present):
            return False
        return time_travel.neuron_keys(past) != time_travel.neuron_keys(present)

    def visit(self, epoch: float) -> None:
        """Show the kept epoch that is nearest. The newest one is the present."""
        moments = self._moments
        if not moments:
            if self._editor.document.progress:
                self._editor.announced.emit(
                    "Earlier weights are not saved in a file. Train to keep new ones."
                )
            return
        nearest = min(moments, key=lambda each: abs(each.epoch - epoch))
        if nearest is moments[-1]:
            self.come_back()
        elif nearest is not self.moment:
            self._show(nearest)

    def step(self, count: int) -> None:
        """Move by this many kept epochs."""
        if moments := self._moments:
            at = moments.index(self.moment or moments[-1]) + count
            self.visit(moments[min(max(at, 0), len(moments) - 1)].epoch)

    def come_back(self) -> None:
        if self._leave():
            self._editor.preview(None)
            self.moved.emit()

    def go_on(self) -> None:
        """Make the epoch on show the present, as one undo step."""
        if moment := self._leave():
            self._editor.preview(lambda document: time_travel.go_back_to(document, moment))
            self._editor.commit_preview(f"Go back to epoch {moment.epoch:,}")
            self.moved.emit()

    @property
    def _moments(self) -> tuple[Moment, ...]:
        return time_travel.moments_of(self._editor.history.document)

    def _show(self, moment: Moment) -> None:
        if self._controller.active:
            self._controller.stop()
        present = self._editor.history.document.network
        past = time_travel.network_at(present, moment)
        self.moment, self._present, self._past = moment, present, past
        self._editor.preview(lambda now: now.with_network(past) if now.network is present else now)
        if self.in_another_shape:
            self._editor.select([])
        self._editor.announced.emit(f"This is the network as it was at epoch {moment.epoch:,}.")
        self.moved.emit()

    def _leave(self) -> Moment | None:
        moment, self.moment, self._present, self._past = self.moment, None, None, None
        if moment:
            self._editor.announced.emit("")
        return moment

    def _notice_change(self) -> None:
        """An edit of the network, undo or another gesture's preview ends the visit."""
        if self.moment is None:
            return
        present = self._editor.history.document.network
        if present is not self._present or self.moment not in self._moments:
            self.come_back()
        elif self._editor.network is not self._past:
            self._leave()  # the preview is another's by now
            self.moved.emit()

    def _notice_training(self) -> None:
        """Train starts from what is on show."""
        controller = self._controller
        if self.moment and controller.active:
            start = controller.toggle if controller.running else controller.one_epoch
            controller.stop()  # that run began at the newest epoch, and would lend its momentum
            self.go_on()
            start()
