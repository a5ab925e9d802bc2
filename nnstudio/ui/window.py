"""The main window: it puts the panels in their places and joins them to the actions."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QSizePolicy, QSplitter, QTabWidget, QWidget

from nnstudio.document.document import Document
from nnstudio.ui.actions import Action
from nnstudio.ui.canvas.hints import hint_for
from nnstudio.ui.canvas.palette import Palette
from nnstudio.ui.canvas.view import Canvas
from nnstudio.ui.commands import commands
from nnstudio.ui.editor import Editor
from nnstudio.ui.inspector.panel import Inspector
from nnstudio.ui.math.panel import MathPanel
from nnstudio.ui.panels.transport import Transport
from nnstudio.ui.shell.files import Files
from nnstudio.ui.shell.menus import context_menu, fill_menu_bar
from nnstudio.ui.shell.status import StatusBar
from nnstudio.ui.shell.toolbar import Toolbar
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.training.panel import TrainingPanel
from nnstudio.ui.widgets.basics import column, row

_SIDE_WIDTH = 300
_TABS_HEIGHT = 200
_TRAINING_HEIGHT = 380
_INSPECTOR_HEIGHT = 240


class MainWindow(QMainWindow):
    def __init__(self, document: Document, path: Path | None = None) -> None:
        """`path` is the file that `document` was read from."""
        super().__init__()
        self.editor = Editor(document, self)
        self.stepper = Stepper(self.editor, self)
        self.training = TrainingController(self.editor, self)
        self.files = Files(self.editor, self, path)
        self.canvas = Canvas(self.editor, self.stepper)
        self.inspector = Inspector(self.editor)
        self.training_panel = TrainingPanel(self.editor, self.training)
        self.status = StatusBar(self.editor)
        self.tabs = QTabWidget()
        self.tabs.addTab(MathPanel(self.editor, self.stepper), "Math")
        self.actions_by_name = {each.name: Action(each, self) for each in commands(self)}

        fill_menu_bar(self.menuBar(), self.actions_by_name, self.files)
        self.addToolBar(Toolbar(self.actions_by_name))
        self.setCentralWidget(self._arrange())
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)

        self.status.show_hint(hint_for(document, None))
        self.canvas.hint.connect(self.status.show_hint)
        self.canvas.menu_requested.connect(self._show_context_menu)
        self.editor.replaced.connect(self.canvas.setFocus)
        for signal in (
            self.editor.changed,
            self.editor.selection_changed,
            self.stepper.changed,
            self.training.state_changed,
            self.files.changed,
            theme.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()
        self.canvas.setFocus()

    def _arrange(self) -> QWidget:
        strip = QFrame()
        strip.setProperty("role", "stage")
        centred = row(Transport(self.stepper), gap=0)
        centred.setContentsMargins(2 * SPACE, SPACE, 2 * SPACE, 2 * SPACE)
        strip.setLayout(centred)
        stage = QWidget()
        stage.setLayout(column(self.canvas, strip, gap=0))
        strip.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

        self.training_panel.setMinimumHeight(_TRAINING_HEIGHT)
        vertical, horizontal = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        middle = _split(vertical, (stage, 420, 1), (self.tabs, _TABS_HEIGHT, 1))
        side = _split(
            vertical,
            (self.inspector, _INSPECTOR_HEIGHT, 1),
            (self.training_panel, _TRAINING_HEIGHT, 1),
        )
        side.setMinimumWidth(_SIDE_WIDTH)
        divider = QFrame()
        divider.setProperty("role", "divider")
        columns = _split(horizontal, (middle, 800, 1), (side, _SIDE_WIDTH, 0))
        whole = QWidget()
        whole.setLayout(row(Palette(self.canvas), divider, columns, gap=0))
        # A click on a button or on bare panel commits a field, and gives the keys to the canvas.
        whole.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        whole.setFocusProxy(self.canvas)
        return whole

    def _refresh(self) -> None:
        # Qt puts the unsaved mark in place of [*], and reads a doubled one as plain text.
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – nnstudio")
        self.setWindowModified(self.files.has_unsaved_work)
        for action in self.actions_by_name.values():
            action.refresh()

    def _show_context_menu(self, position: QPoint) -> None:
        menu = context_menu(self, self.editor, self.actions_by_name)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, so that a field or a drag gets the first chance to be cancelled.
        if event.key() == Qt.Key.Key_Escape and self.stepper.step:
            self.stepper.leave()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _local_files(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if len(paths) == 1:
            # Later, because a question asked during the drop would hold up the file manager.
            QTimer.singleShot(0, self, lambda: self.files.open(paths[0]))
        else:
            self.editor.refused.emit("Drop one file at a time.")

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.files.may_discard():
            self.stepper.leave()
            self.training.shutdown()
        else:
            event.ignore()


def _split(orientation: Qt.Orientation, *panes: tuple[QWidget, int, int]) -> QSplitter:
    """Each pane comes with its size in a 1280 × 720 window, and 1 if it grows with the window."""
    splitter = QSplitter(orientation)
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    for index, (widget, _, stretch) in enumerate(panes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, stretch)
    splitter.setSizes([size for _, size, _ in panes])
    return splitter


def _local_files(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]
