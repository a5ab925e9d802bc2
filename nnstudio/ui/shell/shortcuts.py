"""A sheet of the keys, read from the actions, and of the canvas's gestures."""

from collections.abc import Iterable, Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QWidget

from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, Label, column, row

_GESTURES = (
    ("Add a neuron or a layer", "Drag it from the palette"),
    ("Move", "Drag a neuron, or a layer’s frame"),
    ("Connect", "Drag from a neuron’s rim"),
    ("Type a number or a name", "Double-click it"),
    ("Select several", "Drag on the canvas, or Shift + click"),
    ("Pan", "Middle-drag, Space + drag, or scroll"),
    ("Zoom", "Ctrl + wheel"),
    ("Leave stepping", "Esc"),
)


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (action.iconText(), "  or  ".join(each.toString(native) for each in action.shortcuts()))
        for action in actions
        if action.shortcuts()
    ]
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keys and gestures")
    half = (len(keys) + len(_GESTURES) + 2) // 2
    tables = row(
        column(Label("KEYS", "heading"), _table(keys[:half]), None),
        column(_table(keys[half:]), Label("GESTURES", "heading"), _table(_GESTURES), None, gap=3),
        gap=10,
    )
    dialog.setLayout(column(tables, row(None, Button("Close", dialog.accept)), margin=5))
    dialog.exec()
    dialog.deleteLater()


def _table(entries: Sequence[tuple[str, str]]) -> QLayout:
    table = QFormLayout()
    table.setHorizontalSpacing(4 * SPACE)
    table.setVerticalSpacing(2 * SPACE)
    for purpose, way in entries:
        table.addRow(Label(purpose.rstrip("…")), Label(way, "muted"))
    return table
