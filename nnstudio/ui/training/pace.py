"""How fast training runs in the window."""

from nnstudio.ui.theme import SPACE
from nnstudio.ui.training.controller import DEFAULT_PACE, FLAT_OUT, TrainingController
from nnstudio.ui.widgets.basics import tooltip
from nnstudio.ui.widgets.fields import Choice

_PACES = (1.0, 10.0, DEFAULT_PACE, 300.0)


class PacePicker(Choice):
    def __init__(self, controller: TrainingController) -> None:
        super().__init__("Pace", [*((pace, f"{pace:g}/s") for pace in _PACES), (FLAT_OUT, "Max")])
        self._controller = controller
        self.setFixedWidth(18 * SPACE)
        self.setToolTip(tooltip("Pace, in epochs a second. The result is the same at any pace"))
        self.committed.connect(controller.set_pace)
        controller.state_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if self.value != self._controller.pace:
            self.show_value(self._controller.pace)
