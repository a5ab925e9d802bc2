"""Asks for a shape such as 8-9-9-4, and says what it comes to as it is typed."""

import itertools

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.arrays import Seed
from nnstudio.network.building import dense, parse_shape
from nnstudio.network.model import Network
from nnstudio.network.trace import trace
from nnstudio.numerals import count_of
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, Label, column, restyle, row
from nnstudio.ui.widgets.dialogs import add_mnemonics
from nnstudio.ui.widgets.fields import Choice

_DRAWS = 20
_SMALL = 200  # neurons


class ShapeDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New from shape")
        self._shape = QLineEdit("2-3-1")
        self._shape.setAccessibleName("Layer sizes")
        self._shape.setMaxLength(2000)
        self._shape.selectAll()
        titles = [(each.name, each.title) for each in ACTIVATIONS.values()]
        self._hidden = Choice("Hidden activation", titles)
        self._hidden.show_value("relu")
        self._output = Choice("Output activation", titles)
        self._output.show_value("linear")
        self._verdict = Label(wrap=True)
        self._verdict.setAccessibleName("Size")
        self._verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._verdict.setFixedHeight(10 * SPACE)
        self._create = Button("Create", self.accept, role="primary")

        fields = QFormLayout()
        fields.setHorizontalSpacing(4 * SPACE)
        fields.setVerticalSpacing(2 * SPACE)
        for field in (self._shape, self._hidden, self._output):
            fields.addRow(Label(field.accessibleName(), "muted"), field)
        advice = "Neurons in each layer, inputs first: 8-9-9-4, or 8-9*2-4."
        buttons = row(None, Button("Cancel", self.reject), self._create)
        self.setLayout(column(Label(advice), fields, self._verdict, buttons, gap=3, margin=5))
        self._create.setDefault(True)
        add_mnemonics(self)
        self._shape.textChanged.connect(self._judge)
        self._judge()

    def network(self, seed: Seed) -> Network:
        """Drawn again while a layer is all 0 for the first input, as small ReLU ones often are."""
        sizes, rng = parse_shape(self._shape.text()), np.random.default_rng(seed)
        for _ in range(_DRAWS if sum(sizes) <= _SMALL else 1):
            network = dense(sizes, str(self._hidden.value), str(self._output.value), rng)
            if all(each.any() for each in trace(network, Document(network).current_case).a):
                break
        return network

    def _judge(self) -> None:
        try:
            verdict, is_valid = _size_of(parse_shape(self._shape.text())), True
        except StudioError as error:
            verdict, is_valid = str(error), False
        self._verdict.setText(verdict)
        restyle(self._verdict, "role", "muted" if is_valid else "error")
        self._create.setEnabled(is_valid)


def _size_of(sizes: tuple[int, ...]) -> str:
    """Counted from the sizes, because building millions of weights at each key would stall."""
    weights = sum(before * after for before, after in itertools.pairwise(sizes))
    biases = count_of(sum(sizes[1:]), "bias", "biases")
    return f"{count_of(len(sizes), 'layer')} · {count_of(weights, 'weight')} · {biases}"
