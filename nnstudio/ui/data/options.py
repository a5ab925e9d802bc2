"""The fields that vary a data set. Only those that apply to it are shown."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from nnstudio.data.source import DataSource
from nnstudio.data.splitting import can_split
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, Label, column, literal, tooltip
from nnstudio.ui.widgets.fields import NumberField

_FEATURES = ("x^2", "y^2", "xy", "sin x", "sin y")
_FEATURES_ACROSS = 3


class DataOptions(QWidget):
    """`edited` carries a dict of the fields of `DataSource` that the user changed."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._numbers = {
            "noise": NumberField("Noise"),
            "size": NumberField("Rows", whole=True),
            "test_fraction": NumberField("Test share, %"),
            "seed": NumberField("Seed", whole=True),
        }
        self._labels: dict[str, Label] = {}
        numbers = _grid()
        for at, (name, field) in enumerate(self._numbers.items()):
            self._labels[name] = Label(field.accessibleName(), "muted")
            down, across = divmod(at, 2)
            numbers.addWidget(self._labels[name], 2 * down, across)
            numbers.addWidget(field, 2 * down + 1, across)
            field.committed.connect(partial(self._set_number, name))
        self._features_label = Label("Extra inputs", "muted")
        self.features = {name: QCheckBox() for name in _FEATURES}
        features = _grid()
        features.addWidget(self._features_label, 0, 0, 1, _FEATURES_ACROSS)
        for at, box in enumerate(self.features.values(), _FEATURES_ACROSS):
            features.addWidget(box, *divmod(at, _FEATURES_ACROSS))
            box.clicked.connect(self._set_features)
        self.reconstruct = QCheckBox("Target = input")
        self.reconstruct.setToolTip(tooltip("Learn to give the input back, as an autoencoder does"))
        self.reconstruct.clicked.connect(self._set_reconstruct)
        self._unpaint = Button(
            "Remove the painting", lambda: self.edited.emit({"painted": (), "erased": ()})
        )
        parts = numbers, features, self.reconstruct, self._unpaint
        self.setLayout(column(*parts, gap=3))

    def show_data(self, data: DataSource) -> None:
        recipe, splits = data.data_set.recipe, can_split(data.table)
        values = {
            "noise": recipe.noise if recipe and data.noise is None else data.noise,
            "size": recipe.size if recipe and data.size is None else data.size,
            "test_fraction": round(100 * data.test_fraction, 12) if splits else None,
            "seed": data.seed if recipe or splits else None,
        }
        for name, value in values.items():
            self._numbers[name].show_value(value)
            for widget in (self._numbers[name], self._labels[name]):
                widget.setVisible(value is not None)
        offered = data.original.offered_features
        self._features_label.setVisible(bool(offered))
        for name, box in self.features.items():
            box.setVisible(name in offered)
            box.setText(literal(offered[name].label) if name in offered else "")
            box.setChecked(name in data.features)
        is_painted = bool(data.painted or data.erased)
        self._unpaint.setVisible(is_painted)
        self.reconstruct.setVisible(len(data.table) > 0 and not is_painted)
        self.reconstruct.setChecked(data.reconstruct)

    def _set_number(self, name: str, value: float) -> None:
        self.edited.emit({name: value / 100 if name == "test_fraction" else value})

    def _set_features(self) -> None:
        ticked = tuple(name for name, box in self.features.items() if box.isChecked())
        self.edited.emit({"features": ticked})

    def _set_reconstruct(self) -> None:
        self.edited.emit({"reconstruct": self.reconstruct.isChecked()})


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(2 * SPACE)
    grid.setVerticalSpacing(SPACE)
    return grid
