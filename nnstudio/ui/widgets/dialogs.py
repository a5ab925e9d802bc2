"""Questions and messages, in plain text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton, QWidget


def ask(
    parent: QWidget, heading: str, detail: str, answers: Sequence[str], cancel: str = "Cancel"
) -> str | None:
    """Offer `answers`, the first as the default, and `cancel`. Returns None if cancelled."""
    box = _box(parent, heading, detail)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel).setText(cancel)
    box.setDefaultButton(buttons[0])
    add_mnemonics(box)
    box.exec()
    box.deleteLater()
    chosen = (
        text for text, each in zip(answers, buttons, strict=True) if each is box.clickedButton()
    )
    return next(chosen, None)


def tell(parent: QWidget, heading: str, detail: str, report: str = "") -> None:
    """A `report` is technical text, which the user can unfold or copy."""
    box = _box(parent, heading, detail)
    ok = box.addButton(QMessageBox.StandardButton.Ok)
    if report:
        box.setDetailedText(report)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(report))
        box.setDefaultButton(ok)
        box.setEscapeButton(ok)
    add_mnemonics(box)
    box.exec()
    box.deleteLater()


def add_mnemonics(dialog: QWidget) -> None:
    """Give each button Alt and the first of its letters that no other button has taken."""
    taken: set[str] = set()
    for button in dialog.findChildren(QPushButton):
        text = button.text().replace("&", "")
        for at, letter in enumerate(text):
            if letter.isalnum() and letter.lower() not in taken:
                taken.add(letter.lower())
                button.setText(f"{text[:at]}&{text[at:]}")
                break


def _box(parent: QWidget, heading: str, detail: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("nnstudio")
    # Informative text would guess at HTML, so both parts go into the main text.
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{heading}\n\n{detail}".strip())
    return box
