"""The dialog that asks what a worksheet says, and how many variants it has."""

from dataclasses import dataclass

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from nnstudio.ui.widgets.basics import Label, column, restyle, row
from nnstudio.ui.widgets.dialogs import add_mnemonics
from nnstudio.ui.widgets.fields import Choice

_MOST_VARIANTS = 40
_LONGEST_INSTRUCTIONS = 1_000
_ABOUT_KEY = "The worked answers go in a second PDF, beside the worksheet."
_TOO_LONG = f"Instructions have room for {_LONGEST_INSTRUCTIONS:,} characters."


@dataclass(frozen=True)
class HandoutOptions:
    title: str
    instructions: str
    count: int
    keeps_numbers: bool


def ask_for_options(parent: QWidget, title: str) -> HandoutOptions | None:
    dialog = _HandoutDialog(parent, title)
    options = dialog.options if dialog.exec() else None
    dialog.deleteLater()
    return options


class _HandoutDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export worksheet")
        self._title = QLineEdit(title, placeholderText="Neural network worksheet")
        self._title.setAccessibleName("Title")
        self._instructions = QPlainTextEdit(tabChangesFocus=True)
        self._instructions.setAccessibleName("Instructions")
        self._instructions.setPlaceholderText("Optional. Notes on the canvas are not printed.")
        self._instructions.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self._instructions.textChanged.connect(self._check_length)
        counts = range(1, _MOST_VARIANTS + 1)
        self._count = Choice("Variants", ((each, str(each)) for each in counts))
        self._count.show_value(4)
        self._keeps = QCheckBox("The first has the numbers on the canvas")
        self._keeps.setChecked(True)
        self._note = Label(_ABOUT_KEY, "muted")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        words = (Label("Title"), self._title, Label("Instructions"), self._instructions)
        variants = row(Label("Variants"), self._count, None)
        self.setLayout(column(*words, variants, self._keeps, self._note, buttons, margin=4))
        self._export.setDefault(True)
        add_mnemonics(self)

    @property
    def options(self) -> HandoutOptions:
        return HandoutOptions(
            self._title.text().strip(),
            self._instructions.toPlainText(),
            self._count.currentIndex() + 1,
            self._keeps.isChecked(),
        )

    def _check_length(self) -> None:
        fits = len(self._instructions.toPlainText()) <= _LONGEST_INSTRUCTIONS
        self._export.setEnabled(fits)
        self._note.setText(_ABOUT_KEY if fits else _TOO_LONG)
        restyle(self._note, "role", "muted" if fits else "error")
