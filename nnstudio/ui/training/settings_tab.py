"""The settings that are changed less often than the learning rate."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from nnstudio.document.document import Document
from nnstudio.document.learning import jobs
from nnstudio.errors import StudioError
from nnstudio.network.losses import LOSSES, loss_for
from nnstudio.training.optimizers import OPTIMIZERS
from nnstudio.ui.editor import Editor
from nnstudio.ui.training.extras import REGULARISING, STOPPING, ExtrasChoice
from nnstudio.ui.training.form import form
from nnstudio.ui.widgets.basics import Label, column, restyle, tooltip
from nnstudio.ui.widgets.fields import Choice, NumberField


def change_setting(editor: Editor, name: str, value: object) -> None:
    label = f"Set {name.replace('_', ' ')}"
    editor.apply(label, lambda document: jobs.with_settings(document, **{name: value}))


def _number(name: str, tip: str, *, whole: bool = False) -> NumberField:
    field = NumberField(name, whole=whole)
    field.setToolTip(tooltip(tip))
    return field


class SettingsTab(QScrollArea):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._shown: object = None
        self.optimizer = Choice("Optimizer", ((k, each.title) for k, each in OPTIMIZERS.items()))
        self.weight_decay = _number(
            "Weight decay", "Each step first multiplies the weights by 1 − learning rate × decay"
        )
        self.batch_size = _number("Batch size", "Rows averaged for one step", whole=True)
        self.epochs = _number("Epochs", "Passes through the training rows in one run", whole=True)
        self.stopping = ExtrasChoice(editor, "Stop early", "Never", STOPPING)
        self.stop_loss = _number("Train loss", "The run ends once the train loss is this low")
        self.patience = _number(
            "Patience", "The run ends after this many epochs with no better test loss", whole=True
        )
        self.regularising = ExtrasChoice(editor, "Regularise", "No", REGULARISING)
        self.l1 = _number("L1 strength", "Adds strength × Σ |w|, which drives weights towards 0")
        self.l2 = _number("L2 strength", "Adds ½ × strength × Σ w², which keeps weights small")
        self.dropout = _number(
            "Dropout", "The chance that a hidden neuron is silenced for one row, in training only"
        )
        self.seed = _number("Seed", "Decides the order of the rows, and dropout", whole=True)
        losses = [(name, loss.title) for name, loss in LOSSES.items()]
        self.loss = Choice("Loss", [(None, "Automatic"), *losses])
        self.definition = Label(role="muted", wrap=True)
        self._fields: dict[str, Choice | NumberField] = {
            "optimizer": self.optimizer,
            "weight_decay": self.weight_decay,
            "batch_size": self.batch_size,
            "epochs": self.epochs,
            "stop_loss": self.stop_loss,
            "patience": self.patience,
            "l1": self.l1,
            "l2": self.l2,
            "dropout": self.dropout,
            "seed": self.seed,
            "loss": self.loss,
        }
        for name, field in self._fields.items():
            field.committed.connect(partial(change_setting, editor, name))
        self._lay_out()
        editor.changed.connect(self._refresh)

    def _lay_out(self) -> None:
        fields = (
            *(self.optimizer, self.weight_decay, self.batch_size, self.epochs),
            *(self.stopping, self.stop_loss, self.patience),
            *(self.regularising, self.l1, self.l2, self.dropout),
            *(self.seed, self.loss),
        )
        self._form = form(*((field.accessibleName(), field) for field in fields))
        page = QWidget()
        page.setLayout(column(self._form, self.definition, None, gap=1, margin=3))
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._editor.document
        settings = document.training
        shown = settings, [layer.activation for layer in document.network.layers]
        if shown == self._shown:  # as in every frame of a run
            return
        self._shown = shown
        for name, field in self._fields.items():
            field.show_value(getattr(settings, name))
        for extras in (self.stopping, self.regularising):
            in_use = extras.show_document(document)
            for name in extras.names:
                self._form.setRowVisible(self._fields[name], name in in_use)
        self._form.setRowVisible(self.weight_decay, OPTIMIZERS[settings.optimizer].decays_weights)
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
