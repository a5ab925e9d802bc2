"""Shows the whole window an earlier epoch, until the user goes on from there or returns."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from nnstudio.document.document import Document
from nnstudio.document.learning import time_travel
from nnstudio.network.model import Network
from nnstudio.training.snapshots import Moment
from nnstudio.ui.editor import Edit, Editor
from nnstudio.ui.training.controller import TrainingController


@dataclass(frozen=True)
class _Visit:
    """The editor's detour to a moment. It lasts while `present` is the recorded network."""

    moment: Moment
    present: Network
    past: Network

    def holds_for(self, recorded: Document) -> bool:
        return recorded.network is self.present and self.moment in time_travel.moments_of(recorded)

    def shown(self, recorded: Document) -> Document:
        return recorded.with_network(self.past) if self.holds_for(recorded) else recorded

    def edited(self, recorded: Document, edit: Edit) -> Document:
        """An edit of the network goes on from this moment, in the same undo step."""
        shown = self.shown(recorded)
        edited = edit(shown)
        if edited is shown:
            return recorded
        is_other_network = edited.network is not self.past and edited.network is not self.present
        if is_other_network and edited.progress is shown.progress:
            return replace(edited, progress=time_travel.go_back_to(recorded, self.moment).progress)
        return edit(recorded)  # a setting, the input, or the whole run, as Reset is


class Traveller(QObject):
    moved = Signal()  # `moment` is another one

    def __init__(self, editor: Editor, controller: TrainingController, parent: QObject) -> None:
        super().__init__(parent)
        self._editor, self._controller = editor, controller
        self._visit: _Visit | None = None
        editor.replaced.connect(self.come_back)
        editor.changed.connect(self._notice_change)
        controller.state_changed.connect(self._notice_training)

    @property
    def moment(self) -> Moment | None:
        """None in the present."""
        return self._visit.moment if self._visit else None

    @property
    def in_another_shape(self) -> bool:
        """Whether the neurons on show are not those of the present."""
        visit, keys = self._visit, time_travel.neuron_keys
        return visit is not None and keys(visit.past) != keys(visit.present)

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
        if self._visit:
            self._visit = None
            self._editor.take_detour(None)
            self._editor.announced.emit("")
            self.moved.emit()

    def go_on(self) -> None:
        """Make the epoch on show the present, as one undo step."""
        if moment := self.moment:
            self._editor.apply(
                f"Go back to epoch {moment.epoch:,}",
                lambda document: time_travel.go_back_to(document, moment),
            )

    @property
    def _moments(self) -> tuple[Moment, ...]:
        return time_travel.moments_of(self._editor.history.document)

    def _show(self, moment: Moment) -> None:
        if self._controller.active:
            self._controller.stop()
        present = self._editor.history.document.network
        self._visit = _Visit(moment, present, time_travel.network_at(present, moment))
        self._editor.take_detour(self._visit)
        if self.in_another_shape:
            self._editor.select([])
        self._editor.announced.emit(f"This is the network as it was at epoch {moment.epoch:,}.")
        self.moved.emit()

    def _notice_change(self) -> None:
        """Once the recorded network is another one, the visit is over."""
        if self._visit and not self._visit.holds_for(self._editor.history.document):
            self.come_back()

    def _notice_training(self) -> None:
        """Train starts from what is on show."""
        controller = self._controller
        if self.moment and controller.active:
            start = controller.toggle if controller.running else controller.one_epoch
            controller.stop()  # that run began at the newest epoch, and would lend its momentum
            self.go_on()
            start()
