"""The widget that shows one view, and turns clicks on it into edits."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from nnstudio.document.learning import feeding
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Newest, has_large_data
from nnstudio.ui.results.brush import Stroke
from nnstudio.ui.results.decision_map import DecisionMap
from nnstudio.ui.results.marks import draw_outline
from nnstudio.ui.results.view import View
from nnstudio.ui.text import draw_centred
from nnstudio.ui.theme import SPACE, TEXT_SIZE, theme
from nnstudio.ui.widgets.basics import tooltip
from nnstudio.ui.widgets.cached_picture import CachedPicture

PAINT, ERASE = "paint", "erase"
_REST = 7  # times as long as a slow view took to draw: it gets 2 ms of each frame


class Plot(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.view: View | None = None
        self.tool = ""
        self.brush_class = 0
        self._editor = editor
        self._waiting: View | None = None
        self._picture = CachedPicture(self)
        self._stroke: Stroke | None = None
        self._drag: object = None  # groups the inputs of one drag into one undo step
        self._picked = -1
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._catch_up)
        self._preparing = Newest(self)
        self._preparing.done.connect(self._show)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        theme.changed.connect(self.update)
        editor.travelled.connect(self._end_stroke)
        editor.replaced.connect(self._end_stroke)

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(2 * SPACE, SPACE, -3 * SPACE, -SPACE)

    def show_view(self, view: View | None) -> None:
        """At once or, if only the weights differ and the last was slow to draw, after a rest."""
        old, self._waiting = self._waiting, view
        is_alike = bool(view and old and type(view) is type(old) and view.rows is old.rows)
        if view and view.runs_all_rows and has_large_data(view.document):
            self._rest.stop()
            if not is_alike:
                self._preparing.cancel()
                self._show(None)
            self._preparing.request(view.prepare, may_lag=is_alike)
            return
        self._preparing.cancel()
        if not (is_alike and self._rest.isActive()):
            self._catch_up()

    def use(self, tool: str) -> None:
        self.tool = tool
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.view and not self.tool:
            tip = self.view.tip_at(QPointF(event.pos()), self.area)
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (view := self.view) is None:
            with QPainter(self) as painter:
                draw_centred(
                    painter, self.area.center(), "Working…", TEXT_SIZE, theme.colours.muted
                )
            return
        started, area = time.perf_counter(), self.area

        def draw_data(painter: QPainter) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            view.draw_data(painter, area)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            view.draw_under(painter, area)
            painter.drawPixmap(0, 0, self._picture.of(view.subject, draw_data))
            view.draw_over(painter, area)
            view.draw_mark(painter, area)
            boxes = self._class_boxes() if self.tool == PAINT else []
            if self.brush_class < len(boxes):
                draw_outline(painter, boxes[self.brush_class].adjusted(-3, -1, 3, 1))
        if view.runs_all_rows and not has_large_data(view.document):
            self._rest.start(round(1000 * _REST * (time.perf_counter() - started)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view, point = self.view, event.position()
        if view is None or self._stroke:
            return
        if self.tool and isinstance(view, DecisionMap):
            self._start_stroke(view, event)
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif len(rows := view.rows_at(point, self.area)):
            self._picked = int(rows[np.searchsorted(rows, self._picked, "right") % len(rows)])
            self._drag = object()
            self._editor.apply(
                "Pick sample", lambda old: feeding.with_sample(old, self._picked), self._drag
            )
        else:
            self._drag = object()
            self._set_input(view, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        view, point = self.view, event.position()
        if self._stroke:
            self._stroke.move_to(point)
        elif view and self._drag:
            if not np.isin(self._picked, view.rows_at(point, self.area)):  # a shaky click
                self._set_input(view, point)
        elif view:
            self.setCursor(self._cursor_at(view, point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self._stroke, self._drag = self._stroke, None, None
        if stroke:
            stroke.finish()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._stroke:
            self._stroke.cancel()
            self._end_stroke()
        else:
            super().keyPressEvent(event)

    def _catch_up(self) -> None:
        self._show(self._waiting)

    def _show(self, view: View | None) -> None:
        if view is not self.view:
            self.view = view
            self.setAccessibleName(self.view.title if self.view else "")
            self.update()

    def _class_boxes(self) -> list[QRectF]:
        if not isinstance(self.view, DecisionMap):
            return []
        return self.view.legend(self.area).boxes[: len(self.view.rows.classes)]

    def _cursor_at(self, view: View, point: QPointF) -> Qt.CursorShape:
        if self.tool:
            is_target = any(box.contains(point) for box in self._class_boxes())
        else:
            is_target = len(view.rows_at(point, self.area)) > 0
        if is_target:
            return Qt.CursorShape.PointingHandCursor
        is_plane = view.case_at(point, self.area) is not None
        return Qt.CursorShape.CrossCursor if is_plane else Qt.CursorShape.ArrowCursor

    def _set_input(self, view: View, point: QPointF) -> None:
        values = view.case_at(point, self.area)
        if values is None:
            return
        case = feeding.case_from(view.document, values)
        if case != self._editor.document.case:
            self._editor.apply("Set input", lambda old: replace(old, case=case), self._drag)

    def _start_stroke(self, view: DecisionMap, event: QMouseEvent) -> None:
        point, classes = event.position(), view.rows.classes
        for at, box in enumerate(self._class_boxes()):
            if box.contains(point):
                self.brush_class = at
                self.update()
                return
        erases = self.tool == ERASE or event.button() == Qt.MouseButton.RightButton
        label = None if erases else classes[self.brush_class]
        self._stroke = Stroke(self._editor, view.axes(self.area), label, point)

    def _end_stroke(self) -> None:
        self._stroke = None
