"""The inspector: a form for the selection, which scrolls so that its size never changes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from nnstudio.ui.editor import Editor
from nnstudio.ui.inspector import pages
from nnstudio.ui.inspector.form import Form
from nnstudio.ui.pacing import Staggered


class Inspector(QScrollArea):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._structure: object = None
        self.setAccessibleName("Inspector")
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._following = Staggered(self._follow, self)
        editor.changed.connect(self._follow_edit)
        editor.selection_changed.connect(self._follow)
        editor.replaced.connect(self._build)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _follow_edit(self) -> None:
        self._following.request(may_lag=self._editor.is_streaming)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        form = self.widget()
        if isinstance(form, Form) and self._structure == pages.structure(self._editor):
            form.refresh()
        else:
            self._build()

    def _build(self, page: int = 0) -> None:
        self._structure = pages.structure(self._editor)
        # The old form may be in the middle of its own signal, so it must outlive this call.
        if isinstance(old := self.widget(), Form):
            old.retire()
            self.takeWidget()
            old.setParent(self)
        form = Form(self._editor, page)
        pages.fill(form)
        form.refresh()
        form.page_turned.connect(self._turn_to)
        self.setWidget(form)

    def _turn_to(self, page: int) -> None:
        """Show another page, with the scroll position and the focus where they were."""
        scrolled = self.verticalScrollBar().value()
        focused = QApplication.focusWidget()
        name = focused.accessibleName() if focused else ""
        self._build(page)
        for child in self.findChildren(QWidget):
            if name and child.accessibleName() == name and child.isVisible():
                child.setFocus()
        self.verticalScrollBar().setValue(scrolled)
