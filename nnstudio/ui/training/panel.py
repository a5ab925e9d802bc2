"""The Training and Settings tabs, and the checks that come before a run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from nnstudio.document.learning import feeding
from nnstudio.errors import StudioError
from nnstudio.ui.data.importer import Importer
from nnstudio.ui.data.picker import choose_data
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Staggered
from nnstudio.ui.theme import SPACE
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.training.form import form
from nnstudio.ui.training.monitor import Monitor
from nnstudio.ui.training.sample_picker import SamplePicker
from nnstudio.ui.training.settings_tab import SettingsTab, change_setting
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.basics import Button, column, literal, row, tooltip
from nnstudio.ui.widgets.dialogs import tell
from nnstudio.ui.widgets.fields import NumberField

_LONGEST_TITLE = 22  # a file's name must not widen the panel


class TrainingPanel(QTabWidget):
    def __init__(self, editor: Editor, controller: TrainingController, importer: Importer) -> None:
        super().__init__()
        self._editor, self._controller, self._importer = editor, controller, importer
        self.data = Button(on_click=self.choose_data, tip="Data")
        self.sample = SamplePicker(editor)
        self.learning_rate = NumberField("Learning rate")
        self.learning_rate.committed.connect(partial(change_setting, editor, "learning_rate"))
        self.epoch_button = _tool("skip-next", "Train for one epoch", self.step_epoch)
        self.stop_button = _tool("stop", "Stop, and keep the weights", controller.stop)
        self.reset_button = _tool("restore", "Reset to before training", controller.reset)
        buttons = QWidget()
        buttons.setLayout(row(self.stop_button, self.reset_button, self.epoch_button, gap=0))
        self.monitor = Monitor(editor, controller, buttons)
        self.settings = SettingsTab(editor)
        self._form = form(
            ("Data", self.data), ("Sample", self.sample), ("Learning rate", self.learning_rate)
        )
        layout = column(self._form, self.monitor, gap=3, margin=3)
        layout.setStretchFactor(self.monitor, 1)
        self._training = QWidget()
        self._training.setLayout(layout)
        self.addTab(self._training, "Training")
        self.addTab(self.settings, "Settings")
        self.currentChanged.connect(self._refresh)
        self._refreshing = Staggered(self._refresh, self, lag_ms=50)
        editor.changed.connect(self._follow_edit)
        controller.state_changed.connect(self._refresh)

    def choose_data(self) -> None:
        choose_data(self, self._editor, self._importer)

    def train(self) -> None:
        """Start, pause or resume, after clearing up whatever is in the way."""
        if self._controller.running or self._make_ready():
            self._controller.toggle()

    def step_epoch(self) -> None:
        if self._make_ready():
            self._controller.one_epoch()

    def run_again(self) -> None:
        """From the weights that the last run began with, which keeps its curve to compare."""
        if self._make_ready():
            self._controller.reset()
            self._controller.toggle()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _make_ready(self) -> bool:
        # The toolbar takes no focus, so a setting that was just typed is still in its field.
        if isinstance(field := self.focusWidget(), NumberField) and not field.commit():
            return False
        if not self._importer.fetch_table():
            return False
        document = self._editor.history.document
        data = document.data
        needs_data = data is None or (not data.problem and feeding.misfit(document))
        if needs_data and not choose_data(self, self._editor, self._importer, to_train=True):
            return False
        ready = self._editor.history.document
        try:
            job = run_in_background(
                self, "Checking the data", lambda _: self._controller.prepare(ready)
            )
        except StudioError as error:
            tell(self, "This network cannot be trained yet.", str(error))
            return False
        self.setCurrentWidget(self._training)
        return job is not None

    def _follow_edit(self) -> None:
        self._refreshing.request(may_lag=self._editor.is_streaming)

    def _refresh(self) -> None:
        if not self._training.isVisible():
            return
        document, controller = self._editor.document, self._controller
        data = document.data
        title = data.title[:_LONGEST_TITLE] if data else "Choose"
        self.data.setText(f"{literal(title)}…")
        self.data.setToolTip(tooltip(data.data_set.description if data else "Choose a data set"))
        self.learning_rate.show_value(document.training.learning_rate)
        self._form.setRowVisible(self.sample, data is not None)
        self.sample.refresh(document)
        self.stop_button.setVisible(controller.active)
        self.reset_button.setVisible(controller.can_reset)
        self.monitor.refresh()


def _tool(icon_name: str, tip: str, on_click: Callable[[], object]) -> Button:
    """Its place is kept while it is hidden, so that no other slides under the pointer."""
    button = Button(on_click=on_click, icon_name=icon_name, tip=tip, role="quiet")
    button.setFixedWidth(7 * SPACE)
    policy = button.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    button.setSizePolicy(policy)
    return button
