"""The main window: it puts the panels in their places and joins them to the actions."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QMainWindow,
    QSizePolicy,
    QSplitter,
    QWidget,
)

from nnstudio.document.document import Document
from nnstudio.ui import clipboard
from nnstudio.ui.actions import Action
from nnstudio.ui.backward.bar import BackwardBar
from nnstudio.ui.batch.panel import BatchPanel
from nnstudio.ui.canvas.hints import hint_for
from nnstudio.ui.canvas.palette import Palette
from nnstudio.ui.canvas.view import Canvas
from nnstudio.ui.commands.menus import ON_PLOT, context_menu, fill_menu, fill_menu_bar
from nnstudio.ui.commands.table import commands
from nnstudio.ui.commands.toolbar import Toolbar
from nnstudio.ui.data.importer import Importer
from nnstudio.ui.diagnosis.bar import HintBar
from nnstudio.ui.diagnosis.spreads import SpreadsPanel
from nnstudio.ui.editor import Editor
from nnstudio.ui.filing.autosave import Autosave
from nnstudio.ui.filing.files import Files
from nnstudio.ui.help.guide import Guide
from nnstudio.ui.inspector.panel import Inspector
from nnstudio.ui.math.notation_picker import NotationPicker
from nnstudio.ui.math.panel import MathPanel
from nnstudio.ui.pacing import Staggered, shorten_thread_turns
from nnstudio.ui.practice.bar import PracticeBar
from nnstudio.ui.results.panel import ResultsPanel
from nnstudio.ui.shell import windows
from nnstudio.ui.shell.arrangement import Arrangement
from nnstudio.ui.shell.bottom_tabs import BottomTabs
from nnstudio.ui.shell.presentation import Presentation
from nnstudio.ui.shell.side_tabs import SideTabs
from nnstudio.ui.shell.status import StatusBar
from nnstudio.ui.shell.transport import Transport
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.tables.data_panel import DataPanel
from nnstudio.ui.tables.predictions_panel import PredictionsPanel
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.training.panel import TrainingPanel
from nnstudio.ui.weights.panel import WeightsPanel
from nnstudio.ui.widgets.basics import column, row
from nnstudio.ui.widgets.focus import Backdrop, FocusRing, focus_next

_SIDE_WIDTH = 300
_TABS_HEIGHT = 200
_TRAINING_HEIGHT = 350
_RESULTS_HEIGHT = 310
_CASCADE = QPoint(32, 32)


class MainWindow(QMainWindow):
    def __init__(self, document: Document, path: Path | None = None) -> None:
        """`path` is the file that `document` was read from."""
        super().__init__()
        self.setObjectName(windows.NAME)
        shorten_thread_turns()
        self.editor = Editor(document, self)
        self.stepper = Stepper(self.editor, self)
        self.training = TrainingController(self.editor, self)
        self.importer = Importer(self.editor, self)
        self.files = Files(self.editor, self, self.importer, path)
        self.autosave = Autosave(self.editor, self.files, self)
        self.canvas = Canvas(self.editor, self.stepper)
        self.hint_bar = HintBar(self.editor, self.training)
        self.hint_bar.pointing.connect(self.canvas.flag)
        self.hint_bar.setParent(self.canvas)
        self.inspector = Inspector(self.editor)
        self.results = ResultsPanel(self.editor)
        self.side_tabs = SideTabs(self.editor, self.training, self.inspector, self.results)
        self.training_panel = TrainingPanel(self.editor, self.training, self.importer)
        self.status = StatusBar(self.editor)
        self.transport = Transport(self.stepper)
        self.math_panel = MathPanel(self.editor, self.stepper)
        self.weights_panel = WeightsPanel(self.editor)
        self.batch_panel = BatchPanel(self.editor, self.stepper)
        self.spreads_panel = SpreadsPanel(self.editor)
        self.data_panel = DataPanel(self.editor)
        self.predictions_panel = PredictionsPanel(self.editor, self.files)
        self.backward_bar = BackwardBar(self.editor, self.stepper)
        self.practice_bar = PracticeBar(self.editor)
        self._palette = Palette(self.canvas)
        self.guide = Guide(self._palette)
        self.tabs = BottomTabs(
            self.editor,
            self.math_panel,
            self.weights_panel,
            self.data_panel,
            self.predictions_panel,
            self.batch_panel,
            self.spreads_panel,
        )
        self.notation_picker = NotationPicker(self.editor)
        self.tabs.setCornerWidget(self.notation_picker)
        self.training_panel.tabBar().setAccessibleName("Training panel")
        FocusRing(self.canvas)
        self.toolbar = Toolbar()
        self.setCentralWidget(self._arrange())
        self.can_paste = clipboard.can_paste()
        self.actions_by_name = {each.name: Action(each, self) for each in commands(self)}

        fill_menu_bar(self.menuBar(), self.actions_by_name, self.files)
        fill_menu(self.training_panel.monitor.menu, ON_PLOT, self.actions_by_name)
        self.toolbar.fill(self.actions_by_name)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)

        self.status.show_hint(hint_for(document, None))
        self.canvas.hint.connect(self.status.show_hint)
        self.canvas.menu_requested.connect(self._show_context_menu)
        self.editor.replaced.connect(self.canvas.setFocus)
        self.importer.imported.connect(self._show_imported)
        QApplication.clipboard().dataChanged.connect(self._follow_clipboard)
        self._refreshing = Staggered(self._refresh, self, lag_ms=250)
        self._was_playing = False
        self.editor.changed.connect(self._follow_edit)
        self.stepper.changed.connect(self._follow_step)
        for signal in (
            self.editor.selection_changed,
            self.training.state_changed,
            self.files.changed,
            self.presentation.changed,
            theme.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()
        self.canvas.setFocus()

    def open_another(self) -> "MainWindow":
        """An empty window, arranged like this one."""
        self.presentation.leave()
        self.arrangement.save()
        other = MainWindow(Document())
        windows.keep_until_closed(other)
        other.arrangement.restore()
        if not other.isMaximized():
            other.move(self.pos() + _CASCADE)
        other.show()
        return other

    def focus_panel(self, step: int) -> None:
        middle = (self.canvas, self.transport, self.backward_bar, self.tabs)
        around = (self.side_tabs, self.training_panel, self.toolbar, self._palette)
        focus_next(self, (*middle, *around, self.practice_bar), step)

    def _arrange(self) -> QWidget:
        strip = QFrame()
        strip.setProperty("role", "stage")
        centred = column(row(self.transport), row(self.backward_bar), gap=1)
        centred.setContentsMargins(2 * SPACE, SPACE, 2 * SPACE, 2 * SPACE)
        strip.setLayout(centred)
        stage = QWidget()
        stack = column(self.practice_bar, self.canvas, strip, gap=0)
        stack.setStretchFactor(self.canvas, 1)
        stage.setLayout(stack)
        strip.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

        self.training_panel.setMinimumHeight(_TRAINING_HEIGHT)
        vertical, horizontal = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        middle = _split(vertical, (stage, 420, 2), (self.tabs, _TABS_HEIGHT, 1))
        side = _split(
            vertical,
            (self.side_tabs, _RESULTS_HEIGHT, 1),
            (self.training_panel, _TRAINING_HEIGHT, 1),
        )
        side.setMinimumWidth(_SIDE_WIDTH)
        divider = QFrame()
        divider.setProperty("role", "divider")
        columns = _split(horizontal, (middle, 860, 1), (side, _SIDE_WIDTH, 1))
        whole = Backdrop(self.canvas)
        whole.setLayout(row(self._palette, divider, columns, gap=0))
        splitters = {"middle": middle, "side": side, "columns": columns}
        self.arrangement = Arrangement(self, splitters, self.tabs)
        bars = (self.menuBar(), self.toolbar, self.status, self.tabs.tabBar(), self.notation_picker)
        self.presentation = Presentation(self, middle, (*bars, self._palette, divider, side))
        return whole

    def _follow_edit(self) -> None:
        self._refreshing.request(may_lag=self.editor.is_streaming)

    def _follow_step(self) -> None:
        was_playing, self._was_playing = self._was_playing, self.stepper.playing
        self._refreshing.request(may_lag=was_playing and self.stepper.playing)

    def _refresh(self) -> None:
        # Qt puts the unsaved mark in place of [*], and reads a doubled one as plain text.
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – nnstudio")
        self.setWindowModified(self.files.has_unsaved_work)
        for action in self.actions_by_name.values():
            action.refresh()

    def _show_imported(self) -> None:
        self.editor.select([])
        self.canvas.fit()
        self.canvas.setFocus()

    def _follow_clipboard(self) -> None:
        self.can_paste = clipboard.can_paste()  # too slow to ask at every refresh
        self._refresh()

    def _show_context_menu(self, position: QPoint) -> None:
        menu = context_menu(self, self.editor, self.actions_by_name)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(position)

    def changeEvent(self, event: QEvent) -> None:
        # macOS and Wayland do not announce what other programs copy.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._follow_clipboard()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, so that a field or a drag gets the first chance to be cancelled.
        if event.key() == Qt.Key.Key_Escape and self.presentation.is_on:
            self.presentation.leave()
        elif event.key() == Qt.Key.Key_Escape and self.stepper.step:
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
            self.presentation.leave()
            self.arrangement.save()
            self.stepper.leave()
            self.training.shutdown()
            self.autosave.close()
        else:
            event.ignore()


def _split(orientation: Qt.Orientation, *panes: tuple[QWidget, int, int]) -> QSplitter:
    """Each pane comes with its size in a 1280 × 720 window, and how readily it grows."""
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
