"""The Predictions panel: what the network says for each row of its data, or of another table."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from nnstudio.data.reading import ReadingError
from nnstudio.data.sheet import ReadOptions, Report
from nnstudio.document.evaluation import predictions
from nnstudio.document.evaluation.cases import Cases, UnseenCategoryError, cases_in, read_cases
from nnstudio.document.evaluation.predictions import Predictions
from nnstudio.document.evaluation.results import Rows, rows_of
from nnstudio.document.learning import feeding
from nnstudio.document.overwriting import check_not_over_table
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices
from nnstudio.network.model import Network
from nnstudio.ui.cells.grid import Grid, GridModel
from nnstudio.ui.data.importer import TABLE_FILTER
from nnstudio.ui.editor import Editor
from nnstudio.ui.filing.files import Files
from nnstudio.ui.pacing import Newest, Staggered
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, tooltip
from nnstudio.ui.widgets.dialogs import ask, tell
from nnstudio.ui.widgets.file_dialogs import ask_where, ask_which

_PATIENCE_S = 0.01  # a small table is ready by then, and so never shows as out of date
_LEAST_DECIMALS = 3
_REFUSED = "Nothing was predicted."
_Ranked = tuple[Predictions, Indices]


class _Model(GridModel):
    shown: Predictions | None = None
    order: Indices = np.empty(0, np.intp)
    sorted_by = ""
    descending = False
    decimals = _LEAST_DECIMALS

    def take(self, shown: Predictions, order: Indices) -> None:
        self.shown, self.order = shown, order
        self.take_columns(shown.columns, len(order))

    def text(self, row: int, column: int) -> str:
        return self.rounded(self.order[row], column, self.decimals)

    def row_title(self, row: int) -> str:
        assert self.shown is not None  # or there would be no rows
        return f"{self.shown.cases.numbers[self.order[row]]:,}"

    def column_title(self, column: int) -> str:
        name = self.columns[column].name
        return f"{name} {'▼' if self.descending else '▲'}" if name == self.sorted_by else name

    def ink(self, row: int, column: int) -> QColor | None:
        assert self.shown is not None
        if not len(self.shown.cases.uses) <= column < len(self.shown.results):
            return theme.colours.muted
        return theme.colours.bad if self.shown.is_wrong[self.order[row]] else None

    def fill(self, row: int, column: int) -> QColor | None:
        assert self.shown is not None
        return theme.colours.note if self.shown.has_unseen[self.order[row]] else None


class PredictionsPanel(QWidget):
    def __init__(self, editor: Editor, files: Files) -> None:
        super().__init__()
        self._editor, self._files = editor, files
        self._other: Cases | None = None  # a table shown in place of the document's data
        self._subject: object = None  # what was last sent to be predicted, unless it was dropped
        self._predicting = Newest(self)
        self._predicting.done.connect(self._take)
        self._computing = Staggered.costly(self._compute, self)
        self.cells = _Model()
        self.grid = Grid("Predictions table", self.cells)
        self.grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.caption = ElidedLabel(role="muted")
        self.notes = Label(role="muted", wrap=True)  # on how another table was read
        self.notes.setMinimumWidth(1)  # a long name must not widen the panel
        self.notes.setContentsMargins(0, SPACE // 2, 0, SPACE)
        self.notice = Label(role="muted", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.back = Button("Back to the data", partial(self._show_other, None), role="quiet")
        self.open = Button("Predict on a table…", self.choose_table, role="quiet")
        self.save = Button("Export…", self.export, role="quiet")
        top = row(self.caption, self.back, self.open, self.save, gap=0)
        top.setStretchFactor(self.caption, 1)
        whole = column(top, self.grid, self.notes, self.notice, gap=0)
        whole.setStretchFactor(self.notice, 1)
        whole.setContentsMargins(2 * SPACE, SPACE, 2 * SPACE, 0)
        self.setLayout(whole)

        self.grid.horizontalHeader().sectionClicked.connect(self._sort)
        self.grid.verticalHeader().sectionClicked.connect(self._pick_row)
        self.grid.clicked.connect(self._pick)
        self.grid.activated.connect(self._pick)
        editor.replaced.connect(partial(self._show_other, None))
        editor.changed.connect(self._follow)

    def why_no_table(self) -> str | None:
        """Why another table cannot be predicted on."""
        document = self._editor.document
        if document.veil.hides_any():
            return "Predictions are hidden during an exercise."
        return None if len(document.network.layers) > 1 else "The network needs two layers."

    def why_no_rows(self) -> str | None:
        document = self._editor.document
        if (problem := self.why_no_table()) or self._other:
            return problem
        if document.data is None:
            return "Choose data under Training, or predict on a table."
        return document.data.problem or feeding.misfit(document)

    def choose_table(self) -> None:
        if (path := ask_which(self, "Predict on a table", TABLE_FILTER)) is None:
            return
        read = partial(read_cases, self._editor.document, path)
        options, unseen_as_gaps = ReadOptions(), False
        while True:
            work = partial(read, options, unseen_as_gaps=unseen_as_gaps)
            try:
                cases = run_in_background(self, f"Reading {path.name}", work)
            except UnseenCategoryError as error:
                if not ask(self, _REFUSED, error.problem, ["Treat them as gaps"]):
                    return
                unseen_as_gaps = True
            except StudioError as error:
                if (remedy := self._remedy_for(error)) is None:
                    return
                options = remedy
            else:
                if cases:
                    self._show_other(cases)
                return

    def _remedy_for(self, error: StudioError) -> ReadOptions | None:
        """Say what is in the way. Returns another way to read the table, if the user picks one."""
        if not (isinstance(error, ReadingError) and error.remedies):
            tell(self, _REFUSED, error.problem if isinstance(error, ReadingError) else str(error))
            return None
        remedies = dict(error.remedies)
        answer = ask(self, _REFUSED, error.problem, list(remedies))
        return remedies[answer] if answer else None

    def export(self) -> None:
        path = ask_where(self, "Export predictions", Path("predictions.csv"), "CSV")
        if path is None:
            return
        network, source = self._editor.network, self._source()

        def work(report: Report) -> bool:
            predictions.export_predictions(_predicted(network, source), path, report)
            return True

        try:
            check_not_over_table(path, self._files.tables)
            if run_in_background(self, "Exporting predictions", work):
                self._editor.announced.emit(f"Saved {path.name}.")
        except StudioError as error:
            tell(self, "The predictions were not exported.", str(error))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._compute()

    def _source(self) -> Cases | Rows:
        return self._other or rows_of(self._editor.document)

    def _show_other(self, cases: Cases | None) -> None:
        self._other = cases
        self._forget()
        self._compute()

    def _forget(self) -> None:
        self._predicting.cancel()
        self._subject = None

    def _follow(self) -> None:
        if self._other and not self._other.suits(self._editor.document):
            self._show_other(None)
        elif self.isVisible() and self.why_no_rows():
            self._compute()  # an exercise must not show its answers even for a moment
        elif self.isVisible():
            self._computing.request()

    def _compute(self) -> None:
        if not self.isVisible():
            return
        document, cells = self._editor.document, self.cells
        if problem := self.why_no_rows():
            self._forget()
            self._show_notice(problem)
            return
        ranking = cells.sorted_by, cells.descending
        subject = (document.network, document.data, document.encoding, document.decimals, ranking)
        is_under_way = self._subject is not None and self._predicting.is_busy
        if is_under_way or subject == self._subject:
            return
        self._subject = subject
        work = partial(_ranked, document.network, self._source(), *ranking)
        self._predicting.request(work, may_lag=False)
        self._predicting.wait(_PATIENCE_S)
        if self._predicting.is_busy and cells.shown is None:
            self._show_notice("Predicting…")

    def _take(self, outcome: _Ranked | StudioError) -> None:
        self._computing.request()  # the document may have changed meanwhile
        if isinstance(outcome, StudioError):
            self._show_notice(str(outcome))
            return
        shown, order = outcome
        cells = self.cells
        cells.decimals = max(self._editor.document.decimals, _LEAST_DECIMALS)
        reshaped = cells.shown is None or cells.shown.cases is not shown.cases
        self.grid.show_changes(partial(cells.take, shown, order), reshaped=reshaped)
        self._show_notice("", shown.summary, " ".join(shown.cases.notes))

    def _show_notice(self, problem: str, caption: str = "", notes: str = "") -> None:
        self.notice.setText(problem)
        self.notice.setVisible(bool(problem))
        self.grid.setVisible(not problem)
        self.caption.setText(caption)
        self.caption.setToolTip(tooltip(caption))
        self.notes.setText(notes)
        self.notes.setVisible(bool(notes))
        self.back.setVisible(self._other is not None and self._editor.document.data is not None)
        for button, why_not in ((self.open, self.why_no_table()), (self.save, problem)):
            button.setEnabled(not why_not)
            button.setToolTip(tooltip(why_not or ""))

    def _sort(self, column: int) -> None:
        """Clicks go round: one way, the other way, the table's own order. Errors start largest."""
        cells = self.cells
        name = cells.columns[column].name
        starts_descending = name.startswith("error")
        if name != cells.sorted_by:
            cells.sorted_by, cells.descending = name, starts_descending
        elif cells.descending == starts_descending:
            cells.descending = not starts_descending
        else:
            cells.sorted_by = ""
        self.grid.clearSelection()
        self.grid.scrollToTop()
        self._compute()

    def _pick(self, index: QModelIndex) -> None:
        self._pick_row(index.row())

    def _pick_row(self, row: int) -> None:
        if shown := self.cells.shown:
            edit = partial(shown.cases.put_on_canvas, row=int(self.cells.order[row]))
            self._editor.apply("Pick sample", edit, group=self)


def _predicted(network: Network, source: Cases | Rows) -> Predictions:
    return Predictions.of(network, cases_in(source) if isinstance(source, Rows) else source)


def _ranked(
    network: Network, source: Cases | Rows, name: str, descending: bool
) -> _Ranked | StudioError:
    try:
        made = _predicted(network, source)
    except StudioError as error:
        return error
    return made, made.order(name, descending=descending)
