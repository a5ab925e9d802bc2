"""The Results tab: the plot, the switch between views, and the brush."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Staggered
from nnstudio.ui.results.choosing import VIEWS, views_for, why_no_view
from nnstudio.ui.results.decision_map import DecisionMap
from nnstudio.ui.results.plot import ERASE, PAINT, Plot
from nnstudio.ui.results.view import View
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, Label, column, restyle, row

_ADVICE = {
    PAINT: "Drag on the map to paint points. Click a class in the legend to paint with it.",
    ERASE: "Drag over points to erase them.",
}


class ResultsPanel(QWidget):
    """`tools` is for the corner of the tab bar, which leaves the whole panel to the plot."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._preferred: type[View] | None = None
        self._output = 0
        self._was_empty = False
        self.plot = Plot(editor)
        self.message = Label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(6 * SPACE)
        self.setLayout(column(self.plot, self.message, gap=0))
        self.setMinimumHeight(40 * SPACE)
        self._switches = {
            view: _tool(view.icon, view.title, partial(self._prefer, view)) for view in VIEWS
        }
        self._brushes = {
            PAINT: _tool("brush", "Paint points", partial(self._use, PAINT)),
            ERASE: _tool("eraser", "Erase points", partial(self._use, ERASE)),
        }
        self._next_output = _tool("swap-horizontal", "Plot the next output", self._turn_output)
        self.tools = QWidget()
        layout = row(self._next_output, *self._brushes.values(), gap=0)
        layout.addSpacing(2 * SPACE)
        layout.addLayout(row(*self._switches.values(), gap=0))
        layout.setContentsMargins(0, 0, 2 * SPACE, 0)
        self.tools.setLayout(layout)
        self._refreshing = Staggered(self._refresh, self, lag_ms=30)
        editor.changed.connect(self._follow_edit)
        editor.replaced.connect(self._start_afresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.plot.show_view(None)
        for button in self.tools.findChildren(Button):
            button.hide()

    def _start_afresh(self) -> None:
        self._preferred, self._output, self._was_empty = None, 0, False
        self.plot.use("")

    def _prefer(self, view: type[View]) -> None:
        self._preferred = view
        self._refresh()

    def _turn_output(self) -> None:
        self._output += 1
        self._refresh()

    def _use(self, tool: str) -> None:
        self.plot.use("" if tool == self.plot.tool else tool)
        if self.plot.tool:
            self._editor.announced.emit(_ADVICE[tool])
        self._refresh()

    def _follow_edit(self) -> None:
        editor, view = self._editor, self.plot.view
        has_same_rows = view is not None and view.document.data is editor.document.data
        self._refreshing.request(may_lag=editor.is_streaming and has_same_rows)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document, plot = self._editor.document, self.plot
        kinds = views_for(document)
        kind = self._preferred if self._preferred in kinds else next(iter(kinds), None)
        view = kind(document, self._output) if kind else None
        plot.show_view(view)
        plot.setVisible(view is not None)
        self.message.setVisible(view is None)
        self.message.setText("" if view else why_no_view(document) or "")
        for each, button in self._switches.items():
            _show(button, len(kinds) > 1 and each in kinds, each is kind)
        self._next_output.setVisible(view is not None and _has_other_outputs(view))
        self._refresh_brushes(view)

    def _refresh_brushes(self, view: View | None) -> None:
        plot = self.plot
        is_empty = view is not None and _can_paint(view) and not len(view.rows.table)
        if is_empty and not self._was_empty:
            plot.use(PAINT)  # there is nothing else to do with an empty map
            self._editor.announced.emit(_ADVICE[PAINT])
        self._was_empty = is_empty
        class_count = len(view.rows.classes) if view and _can_paint(view) else 0
        if plot.brush_class >= class_count:
            plot.brush_class = 0
        if not class_count:
            plot.tool = ""
        for tool, button in self._brushes.items():
            _show(button, class_count > 0, tool == plot.tool)


def _can_paint(view: View) -> bool:
    return isinstance(view, DecisionMap) and view.rows.data.can_paint


def _has_other_outputs(view: View) -> bool:
    rows = view.rows
    return len(rows.encoding.outputs) > 1 and not (rows.classes or rows.data.reconstruct)


def _show(button: Button, is_visible: bool, is_on: bool) -> None:
    button.setVisible(is_visible)
    button.setCheckable(True)
    button.setChecked(is_on)
    restyle(button, "role", "" if is_on else "quiet")


def _tool(icon_name: str, tip: str, on_click: Callable[[], object]) -> Button:
    button = Button(on_click=on_click, icon_name=icon_name, tip=tip, role="quiet")
    button.setFixedSize(7 * SPACE, 6 * SPACE)
    button.hide()
    return button
