"""The dialog for a network's title and its lines on what to try."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.basics import Label, column
from nnstudio.ui.widgets.dialogs import add_mnemonics


def edit_description(parent: QWidget, editor: Editor) -> None:
    before = editor.document.title, editor.document.description
    dialog = QDialog(parent)
    dialog.setWindowTitle("Title and description")
    title, description = QLineEdit(before[0]), QPlainTextEdit(before[1])
    title.setAccessibleName("Title")
    description.setAccessibleName("Description")
    description.setTabChangesFocus(True)
    standard = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    note = Label("Description, shown under the canvas", "muted")
    dialog.setLayout(column(Label("Title", "muted"), title, note, description, buttons, margin=4))
    add_mnemonics(dialog)
    dialog.resize(520, 300)
    if dialog.exec():
        after = title.text().strip(), description.toPlainText().strip()
        if after != before:
            editor.apply("Describe", lambda old: replace(old, title=after[0], description=after[1]))
    dialog.deleteLater()
