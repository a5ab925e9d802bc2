"""Export code: a script in the chosen library, to read, copy or save."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QTabBar, QWidget

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.code import STYLES, export_script, script
from nnstudio.ui.export.destination import export_to
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, Label, column, row

_SIDE_FILE = "The weights are too many to list. Save writes them to an .npz file beside the script."


class CodeDialog(QDialog):
    """Once it is accepted, `message` says what was done."""

    def __init__(self, parent: QWidget, document: Document, suggestion: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export code")
        self.message = ""
        self._document = document
        self._suggestion = suggestion.with_stem(suggestion.stem.replace("-", "_"))  # importable
        self._has_side_file = False
        self._styles = QTabBar()
        self._styles.setAccessibleName("Library")
        self._styles.setDrawBase(False)
        for title in STYLES.values():
            self._styles.addTab(title)
        self._text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._text.setAccessibleName("Script")
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        typeface = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        typeface.setPixelSize(12)
        self._text.setFont(typeface)
        self._note = Label(role="muted", wrap=True)
        self._copy_button = Button("Copy", self._copy, icon_name="content-copy")
        self._save_button = Button("Save…", self._save, role="primary")
        buttons = row(self._copy_button, None, Button("Cancel", self.reject), self._save_button)
        self.setLayout(column(row(self._styles, None), self._text, self._note, buttons, margin=4))
        self._save_button.setDefault(True)
        self.resize(205 * SPACE, 150 * SPACE)
        self._styles.currentChanged.connect(self._refresh)
        self._refresh()

    @property
    def _style(self) -> str:
        return list(STYLES)[self._styles.currentIndex()]

    def _refresh(self) -> None:
        try:
            made = script(self._document, self._style)
            self._has_side_file = bool(made.arrays)
            text, note = made.text, _SIDE_FILE if made.arrays else ""
        except StudioError as error:
            text, note = "", str(error)
        self._text.setPlainText(text)
        self._note.setText(note)
        self._note.setVisible(bool(note))
        for button in (self._copy_button, self._save_button):
            button.setEnabled(bool(text))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._text.toPlainText())
        remark = ", without its weights" if self._has_side_file else ""
        self._finish(f"Copied the {STYLES[self._style]} script{remark}")

    def _save(self) -> None:
        write = partial(export_script, self._document, style=self._style)
        if message := export_to(self, self._suggestion, "Python script", write):
            self._finish(message)

    def _finish(self, message: str) -> None:
        self.message = message
        self.accept()
