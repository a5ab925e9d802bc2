"""A small dialog that asks for one number."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from nnstudio.errors import StudioError
from nnstudio.numerals import format_exact, parse_number, parse_whole_number
from nnstudio.ui.widgets.basics import Label, column


def ask_number(
    parent: QWidget, title: str, question: str, default: float, *, whole: bool = False
) -> float | None:
    """Returns None if cancelled. Text that is not a number keeps the dialog open."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(340)
    # Not a NumberField, which rounds or drops its text when a click on OK takes the focus.
    field = QLineEdit(format_exact(default))
    field.setAccessibleName(title)
    parse = parse_whole_number if whole else parse_number
    fault = Label(role="error", wrap=True)
    kinds = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
    dialog.setLayout(column(Label(question, wrap=True), field, fault, buttons, margin=4))
    fault.hide()
    field.selectAll()
    answer: float | None = None

    def accept() -> None:
        nonlocal answer
        try:
            answer = parse(field.text())
        except StudioError as error:
            fault.setText(str(error))
            fault.show()
        else:
            dialog.accept()

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    dialog.exec()
    dialog.deleteLater()
    return answer
