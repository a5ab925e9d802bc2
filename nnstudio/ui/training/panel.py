"""The Training and Settings tabs, and the questions that come before a run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from nnstudio.data.builtin import DATA_SETS
from nnstudio.document import learning
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.ui.editor import Editor
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.training.form import form
from nnstudio.ui.training.monitor import Monitor
from nnstudio.ui.training.sample_picker import SamplePicker
from nnstudio.ui.training.settings_tab import SettingsTab, change_setting
from nnstudio.ui.widgets.basics import Button, column, tooltip
from nnstudio.ui.widgets.dialogs import ask, tell
from nnstudio.ui.widgets.fields import Choice, NumberField

FIT, KEEP = "Fit the layers", "Leave them"


class TrainingPanel(QTabWidget):
    def __init__(self, editor: Editor, controller: TrainingController) -> None:
        super().__init__()
        self._editor, self._controller = editor, controller
        self.data = Choice("Data", ((name, each.title) for name, each in DATA_SETS.items()))
        self.data.setPlaceholderText("Choose…")
        self.data.committed.connect(self._choose_data)
        self.sample = SamplePicker(editor)
        self.learning_rate = NumberField("Learning rate")
        self.learning_rate.committed.connect(partial(change_setting, editor, "learning_rate"))
        self.epoch_button = _tool("skip-next", "Train for one epoch", self.step_epoch)
        self.stop_button = _tool("stop", "Stop training", controller.stop)
        self.reset_button = _tool("restore", "Reset training", controller.reset)
        buttons = self.epoch_button, self.stop_button, self.reset_button
        self.monitor = Monitor(editor, controller, *buttons)
        self.settings = SettingsTab(editor)
        lines = form(
            ("Data", self.data), ("Sample", self.sample), ("Learning rate", self.learning_rate)
        )
        layout = column(lines, gap=1, margin=3)
        layout.addWidget(self.monitor, 1)
        self._training = QWidget()
        self._training.setLayout(layout)
        self.addTab(self._training, "Training")
        self.addTab(self.settings, "Settings")
        self.currentChanged.connect(self._refresh)
        editor.changed.connect(self._refresh)
        controller.state_changed.connect(self._refresh)

    def train(self) -> None:
        """Start, pause or resume, after clearing up whatever is in the way."""
        if self._controller.running or self._make_ready():
            self._controller.toggle()

    def step_epoch(self) -> None:
        if self._make_ready():
            self._controller.one_epoch()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _make_ready(self) -> bool:
        # The toolbar takes no focus, so a setting that was just typed is still in its field.
        if isinstance(field := self.focusWidget(), NumberField) and not field.commit():
            return False
        document = self._editor.history.document
        if document.data is None:
            if not self._ask_for_data():
                return False
        elif learning.misfit(document) and not self._offer_data(document.data.name, [FIT]):
            return False
        try:
            learning.job_for(self._editor.history.document)
        except StudioError as error:
            tell(self, "This network cannot be trained yet.", str(error))
            return False
        self.setCurrentWidget(self._training)
        return True

    def _ask_for_data(self) -> bool:
        document = self._editor.history.document
        # Those that already fit come first, so that one of them is the default.
        sets = sorted(
            DATA_SETS.values(),
            key=lambda each: bool(learning.misfit(learning.with_data(document, each.name))),
        )
        detail = "\n".join(f"{each.title}: {each.description}" for each in sets)
        names = {each.title: each.name for each in sets}
        title = ask(self, "Which data should the network learn?", detail, list(names))
        return title is not None and self._offer_data(names[title], [FIT])

    def _choose_data(self, name: str) -> None:
        self._offer_data(name, [FIT, KEEP])
        self._refresh()

    def _offer_data(self, name: str, answers: list[str]) -> bool:
        """Switch to a data set, and ask about fitting the layers. Returns False if cancelled."""
        chosen = learning.with_data(self._editor.history.document, name)
        problem = learning.misfit(chosen)
        answer: str | None = KEEP
        if not chosen.network.layers:
            answer = FIT
        elif problem or not chosen.encoding:
            heading = f"Fit the input and output layers to {DATA_SETS[name].title}?"
            detail = (
                f"{problem or 'Their sizes are right already.'}\n\n{_what_fitting_does(chosen)}"
            )
            answer = ask(self, heading, detail, answers if problem else [FIT, KEEP])

        def edit(document: Document) -> Document:
            document = learning.with_data(document, name)
            return learning.fit_to_data(document, self._editor.rng) if answer == FIT else document

        return answer is not None and self._editor.apply("Choose data", edit)

    def _refresh(self) -> None:
        if not self._training.isVisible():
            return
        document, controller = self._editor.document, self._controller
        name = document.data.name if document.data else None
        self.data.show_value(name)
        self.data.setToolTip(tooltip(DATA_SETS[name].description if name else ""))
        self.learning_rate.show_value(document.training.learning_rate)
        self.sample.refresh(document)
        self.monitor.refresh()
        _enable(self.stop_button, controller.active, "Stop, and keep the weights", "no run is on")
        reset_tip = "Reset to the weights from before training"
        _enable(self.reset_button, controller.can_reset, reset_tip, "nothing has been trained")


def _what_fitting_does(document: Document) -> str:
    scales = document.data is not None and document.data.table.needs_scaling
    return (
        "Fitting gives each column and class a named neuron, "
        f"{'standardises the inputs, ' if scales else ''}"
        "and picks the output's activation and the loss. All other weights are kept."
    )


def _tool(icon_name: str, tip: str, on_click: Callable[[], object]) -> Button:
    return Button(on_click=on_click, icon_name=icon_name, tip=tip, role="quiet")


def _enable(button: Button, enabled: bool, tip: str, why_not: str) -> None:
    button.setEnabled(enabled)
    button.setToolTip(tooltip(tip if enabled else f"{button.accessibleName()}: {why_not}"))
