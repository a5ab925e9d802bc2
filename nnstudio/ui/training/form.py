"""The two-column form that both training tabs use."""

from PySide6.QtWidgets import QGridLayout, QLayout, QSizePolicy, QWidget

from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Label


def form(*lines: tuple[str, QWidget]) -> QLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(SPACE)
    grid.setHorizontalSpacing(2 * SPACE)
    grid.setColumnMinimumWidth(0, 22 * SPACE)
    grid.setColumnStretch(1, 1)
    for at, (name, field) in enumerate(lines):
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(Label(name, "muted"), at, 0)
        grid.addWidget(field, at, 1)
    return grid
