"""The two-column form that both training tabs use."""

from PySide6.QtWidgets import QFormLayout, QSizePolicy, QWidget

from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Label


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    """`setRowVisible(field, False)` hides a line, and leaves no gap."""
    layout = QFormLayout()
    layout.setVerticalSpacing(SPACE)
    layout.setHorizontalSpacing(2 * SPACE)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in lines:
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        label = Label(name, "muted")
        label.setMinimumWidth(22 * SPACE)
        layout.addRow(label, field)
    return layout
