"""The settings that are changed less often than the learning rate."""

from functools import partial

import msgspec
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from nnstudio.data.splitting import can_split
from nnstudio.document import learning
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.losses import LOSSES, loss_for
from nnstudio.training.optimizers import OPTIMIZERS
from nnstudio.ui.editor import Editor
from nnstudio.ui.training.form import form
from nnstudio.ui.widgets.basics import Label, column, restyle, tooltip
from nnstudio.ui.widgets.fields import Choice, NumberField


def change_setting(editor: Editor, name: str, value: object) -> None:
    label = f"Set {name.replace('_', ' ')}"
    editor.apply(label, lambda document: learning.with_settings(document, **{name: value}))


class SettingsTab(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.optimizer = Choice(
            "Optimizer", ((key, each.title) for key, each in OPTIMIZERS.items())
        )
        self.batch_size = NumberField("Batch size", whole=True)
        self.epochs = NumberField("Epochs", whole=True)
        losses = [(name, loss.title) for name, loss in LOSSES.items()]
        self.loss = Choice("Loss", [(None, "Automatic"), *losses])
        self.seed = NumberField("Seed", whole=True)
        self.test_share = NumberField("Test share, %")
        self.definition = Label(role="muted", wrap=True)
        self.batch_size.setToolTip(tooltip("How many rows each step is averaged over"))
        self.epochs.setToolTip(tooltip("How many times one run goes through the training rows"))
        self.seed.setToolTip(tooltip("Decides the order of the rows in each epoch"))
        settings: dict[str, Choice | NumberField] = {
            "optimizer": self.optimizer,
            "batch_size": self.batch_size,
            "epochs": self.epochs,
            "seed": self.seed,
            "loss": self.loss,
        }
        for name, field in settings.items():
            field.committed.connect(partial(change_setting, editor, name))
        self.test_share.committed.connect(self._set_test_share)
        fields = [
            self.optimizer,
            self.batch_size,
            self.epochs,
            self.seed,
            self.test_share,
            self.loss,
        ]
        lines = form(*((field.accessibleName(), field) for field in fields))
        self.setLayout(column(lines, self.definition, None, margin=3))
        editor.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _set_test_share(self, percent: float) -> None:
        def edit(document: Document) -> Document:
            assert document.data is not None, "the field is disabled without data"
            data = msgspec.structs.replace(document.data, test_fraction=percent / 100)
            return learning.with_data(document, data)

        self._editor.apply("Set test share", edit)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._editor.document
        settings, data = document.training, document.data
        self.optimizer.show_value(settings.optimizer)
        self.batch_size.show_value(settings.batch_size)
        self.epochs.show_value(settings.epochs)
        self.loss.show_value(settings.loss)
        self.seed.show_value(settings.seed)
        share, tip = None, "Choose a data set first"
        if data and can_split(data.table):
            share, tip = round(100 * data.test_fraction, 9), "Rows kept out of training, to test on"
        elif data:
            tip = f"{data.title} is too small to split: every row is trained on"
        self.test_share.show_value(share)
        self.test_share.setEnabled(share is not None)
        self.test_share.setToolTip(tooltip(tip))
        self._define_loss(document)

    def _define_loss(self, document: Document) -> None:
        layers = document.network.layers
        try:
            loss = loss_for(document.training.loss, layers[-1].activation if layers else "linear")
        except StudioError as error:
            text, role = str(error), "error"
        else:
            text, role = f"{loss.title}: {loss.definition}, averaged over the rows.", "muted"
        self.definition.setText(text)
        restyle(self.definition, "role", role)
