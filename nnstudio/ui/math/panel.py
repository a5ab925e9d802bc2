"""The Math panel: the current step or the selected neuron, or else the document at a glance."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from nnstudio.document.document import Document
from nnstudio.explain.formula import Role
from nnstudio.explain.steps import Room
from nnstudio.explain.working import Working
from nnstudio.network.parts import Bias, Edge, Neuron, Part, Renumbering
from nnstudio.ui.actions import Action, Command
from nnstudio.ui.editor import Editor
from nnstudio.ui.math.boxes import Box, paint_boxes
from nnstudio.ui.math.content import Content, Subject, content_of, working_of
from nnstudio.ui.math.entry import open_entry
from nnstudio.ui.math.page import Fits, Sheet, arithmetic, overview, overview_area, overview_text
from nnstudio.ui.math.typesetting import FOOT_HEIGHT, TITLE_HEIGHT
from nnstudio.ui.pacing import Staggered
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.widgets.basics import Label, magnify_text
from nnstudio.ui.widgets.focus import FocusRing

_WIDEST = 1100  # beyond this, the formula and its matrix would drift apart
_COPIED = Room(terms=64, equations=64)


class MathPanel(QWidget):
    """It explains whichever came last: a step, or a selected neuron, bias or edge."""

    def __init__(self, editor: Editor, stepper: Stepper, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._editor, self._stepper = editor, stepper
        self._sheet: Sheet | None = None
        self._fits = Fits()
        self._renewal = Staggered(self._invalidate, self)
        self._step, self._network = stepper.step, editor.network
        self._subject: Subject | None = None
        self._sought: Edge | None = None  # what an abridged matrix keeps in view
        self._pointed: Part | None = None  # here, where the cells must then hold still
        self._pressed: Box | None = None
        self._keeps_page = False  # the panel itself is changing the selection
        self._step_leads = False  # a step was taken since the selection was made
        self._question = _question(editor.document)
        self._magnification = 1.0
        self.setAccessibleName("Math")
        self.setMinimumSize(360, 130)
        self.setMouseTracking(True)
        self.description = Label(wrap=True)
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._scroller = QScrollArea(self)
        self._scroller.setWidget(self.description)
        self._scroller.setWidgetResizable(True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setAccessibleName("Description")
        FocusRing(self._scroller)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        editor.changed.connect(self._follow_edit)
        editor.replaced.connect(self._start_afresh)
        editor.travelled.connect(self._forget_fits)
        editor.selection_changed.connect(self._follow_selection)
        editor.hover_changed.connect(self._follow_hover)
        stepper.changed.connect(self._follow_step)
        theme.changed.connect(self.update)
        self._follow_selection()

    @property
    def sheet(self) -> Sheet:
        """It is laid out on demand, so a hidden panel costs nothing."""
        if self._sheet is None:
            self._sheet = self._lay_out()
        return self._sheet

    @property
    def boxes(self) -> list[Box]:
        return self.sheet.boxes

    def magnify(self, factor: float) -> None:
        """Paint larger. `boxes` keep their units, in an area that is so much smaller."""
        self._magnification = factor
        magnify_text(self.description, factor)
        self._invalidate()

    def copy_commands(self) -> list[Command]:
        def why_not() -> str | None:
            is_explaining = self._stepper.step or self._subject
            return None if is_explaining else "Take a step or select a neuron first."

        return [
            Command(f"copy_step_{form.lower()}", f"Copy step as {form}", run, why_not=why_not)
            for form, run in (("text", self._copy), ("LaTeX", partial(self._copy, latex=True)))
        ]

    def sizeHint(self) -> QSize:
        return QSize(800, 170)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._invalidate()

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, sheet = self._editor, self.sheet
        selection = () if self._step_leads else editor.selection
        with QPainter(self) as painter:
            painter.scale(self._magnification, self._magnification)
            paint_boxes(painter, sheet.boxes, theme.colours, {editor.hover, *selection})
            if sheet.curve:
                sheet.curve.paint(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        box = self._box_at(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if box else Qt.CursorShape.ArrowCursor)
        self._pointed = box.atom.part if box else None
        self._editor.point_at(self._pointed)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self._editor.point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self.setFocus()  # which commits an open field
        box = self._pressed = self._box_at(event)
        if box is None or (part := box.atom.part) is None:
            return
        is_blank = box.atom.role is Role.BLANK and box.atom.quantity is not None
        # What can be typed must stay under the pointer, so only a computed neuron turns the page.
        self._keeps_page = is_blank or not (isinstance(part, Neuron) and part.layer)
        self._editor.select([part])
        if not self._keeps_page:
            self._follow_selection()  # even if it was selected before the last step
        self._keeps_page = self._step_leads = False
        self.update()
        if is_blank:
            self._type_into(box)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        box = self._pressed or self._box_at(event)
        if box and box.atom.role is not Role.BLANK and event.button() == Qt.MouseButton.LeftButton:
            self._type_into(box)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        for command in self.copy_commands():
            Action(command, menu)
        menu.popup(event.globalPos())

    def _box_at(self, event: QMouseEvent) -> Box | None:
        point = event.position() / self._magnification
        return next((box for box in self.boxes if box.atom.part and box.rect.contains(point)), None)

    def _type_into(self, box: Box) -> None:
        centre = box.rect.center() * self._magnification
        open_entry(self._editor, box.atom, self, centre.toPoint())

    def _copy(self, *, latex: bool = False) -> None:
        working = working_of(self._editor.document)
        if working and (content := self._content(working)):
            told = content.explain(_COPIED)
            QGuiApplication.clipboard().setText(told.latex() if latex else str(told))
            self._editor.announced.emit(f"Copied the step as {'LaTeX' if latex else 'text'}.")

    def _start_afresh(self) -> None:
        self._subject = self._sought = None
        self._forget_fits()

    def _forget_fits(self) -> None:
        self._fits = Fits()

    def _renumber(self) -> None:
        """Needed before any part is taken up, as others may hear of an edit before this panel."""
        follow = Renumbering(self._network, self._editor.network).follow
        subject, sought = (part and follow(part) for part in (self._subject, self._sought))
        self._subject = subject if isinstance(subject, Subject) else None
        self._sought = sought if isinstance(sought, Edge) else None
        self._network = self._editor.network

    def _follow_edit(self) -> None:
        self._renumber()
        self._pressed = None
        asked, self._question = self._question, _question(self._editor.document)
        if self._question not in (None, asked) and self._stepper.step:
            self._stepper.leave()  # so that the blank is explained, not the step
        self._renewal.request(may_lag=self._editor.is_streaming)

    def _follow_step(self) -> None:
        if self._stepper.step != self._step:
            self._renumber()
            self._step, self._sought = self._stepper.step, None
            self._subject = None if self._step else self._selected()
            self._step_leads = self._step is not None
        self._invalidate()

    def _follow_selection(self) -> None:
        self._step_leads = False
        if not self._keeps_page:
            self._renumber()
            part = self._selected()
            self._subject = None if self._is_in_step(part) else part
            self._sought = part if isinstance(part, Edge) else None
            self._invalidate()
        self.update()

    def _is_in_step(self, part: Subject | None) -> bool:
        """A weight or bias of the layer under way is in the step's matrix, so the step can stay."""
        step = self._stepper.step
        if step is None or step.is_backward or not isinstance(part, Edge | Bias):
            return False
        return step.layer == (part.target if isinstance(part, Edge) else part.layer)

    def _follow_hover(self) -> None:
        edge, shown = self._editor.hover, self._sheet.boxes if self._sheet else []
        if isinstance(edge, Edge) and edge != self._pointed:
            cells = [box.atom.part for box in shown if box.framed]
            is_its_matrix = any(isinstance(at, Edge) and at.target == edge.target for at in cells)
            if edge not in cells and (is_its_matrix or not shown):
                self._renumber()
                self._sought, self._sheet = edge, None
        self.update()

    def _selected(self) -> Subject | None:
        match self._editor.selection:
            case [Neuron() | Bias() | Edge() as part]:
                return part
        return None

    def _invalidate(self) -> None:
        self._sheet, document = None, self._editor.document
        text = "" if self._stepper.step or self._subject else overview_text(document)
        self.description.setText(text)
        self._scroller.setVisible(bool(text))
        if text:
            words, factor = overview_area(document, self._area()), self._magnification
            words.adjust(0, TITLE_HEIGHT + SPACE, 0, -FOOT_HEIGHT - SPACE)
            words = QRectF(words.topLeft() * factor, words.size() * factor)
            self._scroller.setGeometry(words.toRect())
        self.update()

    def _area(self) -> QRectF:
        area = QRectF(QPointF(), QSizeF(self.size()) / self._magnification)
        area.adjust(4 * SPACE, 2 * SPACE, -4 * SPACE, -2 * SPACE)
        area.setWidth(min(area.width(), _WIDEST))
        return area

    def _content(self, working: Working) -> Content | None:
        document = self._editor.document
        return content_of(document, working, self._stepper, self._subject, self._sought)

    def _lay_out(self) -> Sheet:
        document, area, subject = self._editor.document, self._area(), self._subject
        working, network = working_of(document), document.network
        shape = network.sizes, [each.activation for each in network.layers], network.weight_count
        manner = document.notation, document.decimals, document.exercise
        situation = (self._stepper.step, subject, area, shape, manner)
        if situation != self._fits.situation:
            self._fits = Fits(situation)
        if working and (content := self._content(working)):
            is_done = bool(subject) or self._stepper.travel == 1
            return arithmetic(working, content, area, self._fits, with_results=is_done)
        return overview(document, working, area, self._fits)


def _question(document: Document) -> object:
    """What changes when an exercise begins or gets new numbers, but not as it is answered."""
    exercise = document.exercise
    return (exercise.hide, exercise.seed) if exercise else None
