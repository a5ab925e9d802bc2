"""The Batch panel: which layer is shown, and the buttons that fill the batch."""

from collections.abc import Callable
from functools import partial

from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from nnstudio.document.document import Document
from nnstudio.document.file_format.schema import MAX_BATCH_ROWS
from nnstudio.document.lessons import batches
from nnstudio.errors import StudioError
from nnstudio.network.parts import Bias, Block, Edge, Neuron, WholeConnection, WholeLayer
from nnstudio.network.trace import as_rows, trace
from nnstudio.numerals import count_of
from nnstudio.ui.batch.flow import Role, flow_through, is_encoded
from nnstudio.ui.batch.line import MatrixLine
from nnstudio.ui.editor import Editor
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, tooltip
from nnstudio.ui.widgets.fields import Choice

_DRAWS = (4, 8, 32, MAX_BATCH_ROWS)


class BatchPanel(QWidget):
    def __init__(self, editor: Editor, stepper: Stepper) -> None:
        super().__init__()
        self._editor, self._stepper = editor, stepper
        self._layer = 1
        self._row = 0  # the last one picked, which tells equal rows apart
        self._listed: list[str] = []
        self._encoded: tuple[object, ArrayLike] = (None, ())
        self.line = MatrixLine(editor)
        self.choice = Choice("Layer")
        self.choice.setFixedWidth(28 * SPACE)
        self.caption = ElidedLabel()
        self.notice = Label(role="muted")
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.add = Button("Add sample", self._add, icon_name="plus", role="quiet")
        self.draw = Button("From data…", role="quiet")
        self.paste = Button("Paste", self._paste, role="quiet", tip="Add a sample for each line")
        self.remove = Button("Remove", self._remove, role="quiet")
        self.clear = Button("Clear", self._clear, role="quiet")
        self.draw.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self._list_draws(menu))
        # Those that come and go stand first, so that the others stay under the pointer.
        buttons = row(self.clear, self.remove, self.draw, self.paste, self.add, gap=0)
        top = row(self.choice, self.caption, buttons)
        top.setStretchFactor(self.caption, 1)
        self._body = QWidget()
        self._body.setLayout(column(top, self.line, gap=0))
        whole = column(self._body, self.notice, gap=0)
        whole.setContentsMargins(2 * SPACE, SPACE, 2 * SPACE, 0)
        self.setLayout(whole)

        self.choice.committed.connect(self._show_layer)
        self.line.picked.connect(self._pick)
        self.line.removal_asked.connect(self._remove)
        self.line.paste_asked.connect(self._paste)
        self.line.data_asked.connect(lambda: self._show_layer(0))
        editor.replaced.connect(lambda: self._show_layer(1))
        editor.changed.connect(self._refresh)
        editor.selection_changed.connect(self._follow_selection)
        stepper.changed.connect(self._follow_stepper)
        theme.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _follow_stepper(self) -> None:
        step = self._stepper.step
        self._show_layer(max(step.layer, 1) if step else self._layer)

    def _follow_selection(self) -> None:
        match self._editor.selection[-1:]:
            case (Edge(_, layer) | Block(_, layer) | WholeConnection(_, layer),):
                self._show_layer(layer)
            case (Neuron(layer) | Bias(layer) | WholeLayer(layer),):
                self._show_layer(layer)

    def _show_layer(self, layer: int) -> None:
        self._layer = layer
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._editor.document
        try:
            self._show(document)
            notice = ""
        except StudioError as error:
            notice = str(error)
        self.notice.setText(notice)
        self.notice.setVisible(bool(notice))
        self._body.setHidden(bool(notice))

    def _show(self, document: Document) -> None:
        if not document.network.layers:
            raise StudioError("Add layers to see several inputs go through them as matrices.")
        if document.veil.is_active:
            raise StudioError("The batch is hidden during an exercise: it would show the answers.")
        layer = min(self._layer, len(document.network.layers) - 1)
        passed = trace(document.network, self._inputs(document))
        flow, picked = flow_through(document, passed, layer, self._stepper.known), self._picked()
        self.line.show_flow(flow, picked if document.batch else ())
        self._list_layers(document, layer)
        if document.batch:
            self.caption.setText(flow.caption)
        else:
            shapes = flow.caption.partition(";")[0]
            self.caption.setText(f"{shapes}  –  one sample so far: add more")
        self.caption.setToolTip(tooltip(flow.caption))
        self.draw.setVisible(document.data is not None)
        for button in (self.remove, self.clear):
            button.setVisible(bool(document.batch))
        self.remove.setEnabled(bool(picked))
        tip = f"Remove sample {picked[0] + 1}" if picked else "Click a sample first."
        self.remove.setToolTip(tooltip(tip))

    def _inputs(self, document: Document) -> ArrayLike:
        """Training changes the weights at every frame, but not these."""
        rows = batches.rows_of(document)
        if (key := (rows, document.encoding)) != self._encoded[0]:
            self._encoded = key, as_rows(document.network, document.encode(rows))
        return self._encoded[1]

    def _picked(self) -> list[int]:
        """The row that is on the canvas, if one is."""
        document = self._editor.document
        case = document.current_case
        equal = [at for at, each in enumerate(document.batch) if each == case]
        return [self._row] if self._row in equal else equal[:1]

    def _list_layers(self, document: Document, shown: int) -> None:
        phrases = map(document.names.layer_phrase, range(1, len(document.network.layers)))
        names = ["Input", *(phrase[0].upper() + phrase[1:] for phrase in phrases)]
        if names != self._listed:
            self._listed = names
            self.choice.set_options(enumerate(names))
        self.choice.show_value(shown)

    def _list_draws(self, menu: QMenu) -> None:
        menu.clear()
        data = self._editor.document.data
        rows = len(data.table) if data else 0
        for count in sorted({min(each, rows) for each in _DRAWS}):
            text = f"All {count_of(count, 'row')}" if count == rows else f"{count} rows at random"
            menu.addAction(text, partial(self._draw, count))

    def _draw(self, count: int) -> None:
        edit = partial(batches.take_from_data, count=count, seed=self._editor.rng)
        self._editor.apply("Take a batch from the data", edit)

    def _pick(self, row: int) -> None:
        self._row = row
        self._editor.apply("Pick a sample", partial(batches.pick_row, row=row), group=self)
        self._refresh()

    def _add(self) -> None:
        self._extend("Add a sample", batches.add_row, len(batches.rows_of(self._editor.document)))

    def _paste(self) -> None:
        edit = partial(batches.paste_rows, text=QGuiApplication.clipboard().text())
        self._extend("Paste samples", edit, len(self._editor.document.batch))

    def _extend(self, label: str, edit: Callable[[Document], Document], first_new: int) -> None:
        """Add rows, and go to where they can be typed in."""
        if self._editor.apply(label, edit):
            self._row = first_new
            if not any(table.matrix.role is Role.CASES for table in self.line.tables):
                self._layer = 0 if is_encoded(self._editor.document) else 1
            self._refresh()
            self.line.reveal_sample(first_new)

    def _remove(self) -> None:
        for at in self._picked():
            self._editor.apply("Remove a sample", partial(batches.remove_row, row=at))

    def _clear(self) -> None:
        self._editor.apply("Clear the batch", partial(batches.with_batch, rows=()))
