"""One look at a table before it is used: how it was read, its roles, and the network for it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import msgspec
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from nnstudio.data.encoding import Picture
from nnstudio.data.reading import ReadingError
from nnstudio.data.roles import Role
from nnstudio.data.sheet import ColumnKind, ReadOptions, Report
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.ui.data.draft import Draft, Origin
from nnstudio.ui.data.proposal import Proposal, propose
from nnstudio.ui.data.reading_bar import ReadingBar
from nnstudio.ui.data.sheet_view import SheetView
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.basics import (
    Button,
    ElidedLabel,
    Label,
    column,
    literal,
    restyle,
    row,
    rule,
    tooltip,
)
from nnstudio.ui.widgets.fields import Choice

_SIZE = QSize(1160, 630)


class Preview(QDialog):
    """Once accepted, `proposal` is what the user agreed to."""

    def __init__(self, parent: QWidget, origin: Origin, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {origin.title}")
        self._origin, self._document = origin, document
        self._options = origin.options or ReadOptions()
        self.draft: Draft | None = None  # from the last reading that worked
        self.proposal: Proposal | None = None
        self.reading = ReadingBar()
        self.sheet = SheetView()
        self.trouble = _Trouble()
        self.notes = ElidedLabel(role="muted")
        self.summary = Label(role="strong", wrap=True)
        self.picture = Choice("Picture")
        self.picture.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.task = Choice("Task", [(True, "Classify"), (False, "Predict a number")])
        ways = [(True, "Make a new network"), (False, "Fit the current network")]
        self.network = Choice("Network", ways if document.network.layers else ways[:1])
        self.network.setEnabled(bool(document.network.layers))
        self._consequence = ElidedLabel(role="muted")
        self.use = Button("Use this table", self.accept, role="primary")
        self._pages = QStackedWidget()
        self._lay_out()
        self.reading.edited.connect(self._set_option)
        self.sheet.role_chosen.connect(self._set_role)
        self.sheet.kind_chosen.connect(self._set_kind)
        self.picture.committed.connect(self._set_picture)
        self.task.committed.connect(self._set_task)
        self.network.committed.connect(self._propose)

    def read(self, options: ReadOptions) -> bool:
        """Read the table again and show it, or what is in the way. False if cancelled."""
        origin, before = self._origin, self.draft

        def work(report: Report) -> Draft:
            return Draft.of(origin.read(options, report), before)

        try:
            draft = run_in_background(self._host(), f"Reading {origin.title}", work)
        except StudioError as error:
            self._options = options
            self._show_trouble(error)
            return True
        if draft:
            self._options = options
            self.show_draft(draft)
        elif before:
            self._show_options(before)
        return draft is not None

    def reopen(self, draft: Draft) -> None:
        """Show the table that is in use, for which the current network is the likely choice."""
        self.network.show_value(not self._document.network.layers)
        self.reading.setVisible(self._origin.path is not None)
        self.show_draft(draft)

    def show_draft(self, draft: Draft) -> None:
        is_first, self.draft = self.draft is None, draft
        self._pages.setCurrentWidget(self.sheet)
        self._show_options(draft)
        self.sheet.show_draft(draft)
        self.notes.setText(" ".join(draft.sheet.notes))
        self.notes.setToolTip(tooltip("\n".join(draft.sheet.notes)))
        self.notes.setVisible(bool(draft.sheet.notes))
        shapes = ((each, f"A picture, {each.columns} × {each.rows}") for each in draft.pictures)
        self.picture.set_options([(None, "Not a picture"), *shapes])
        self.picture.show_value(draft.picture)
        self.picture.setVisible(bool(draft.pictures))
        self.task.setVisible(draft.can_choose_task)
        self.task.show_value(draft.classify)
        if is_first:
            self.sheet.table.setFocus()
        self._propose()

    def _lay_out(self) -> None:
        self._pages.addWidget(self.sheet)
        self._pages.addWidget(self.trouble)
        foot = row(self.network, self.task, self.picture)
        foot.addWidget(self._consequence, 1)
        foot.addLayout(row(Button("Cancel", self.reject), self.use))
        layout = column(self.reading, rule(), margin=4)
        layout.addWidget(self._pages, 1)
        layout.addLayout(column(self.notes, rule(), self.summary, foot))
        self.setLayout(layout)
        self.use.setDefault(True)
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))

    def _host(self) -> QWidget:
        """What a progress dialog should stand over."""
        return self if self.isVisible() else self.parentWidget() or self

    def _show_options(self, draft: Draft | None) -> None:
        sheet = draft.sheet if draft else None
        self.reading.show_options(self._options, sheet, is_file=self._origin.path is not None)

    def _show_trouble(self, error: StudioError) -> None:
        if isinstance(error, ReadingError):
            remedies = [(text, partial(self.read, options)) for text, options in error.remedies]
            self.trouble.show_problem(error.problem, remedies)
        else:
            self.trouble.show_problem(str(error), [])
        self._pages.setCurrentWidget(self.trouble)
        self._show_options(None)
        self.notes.hide()
        self.picture.hide()
        self.task.hide()
        self._offer(None, "")

    def _propose(self) -> None:
        draft, origin, document = self.draft, self._origin, self._document
        if draft is None or self._pages.currentWidget() is self.trouble:
            return
        is_new = bool(self.network.value)

        def work(_: Report) -> Proposal:
            return propose(document, draft.source(origin), len(draft.sheet), is_new=is_new)

        try:
            proposal = run_in_background(self._host(), "Preparing the network", work)
        except StudioError as error:
            self._offer(None, str(error))
        else:
            self._offer(proposal, "Cancelled. Choose a role or a network to try again.")

    def _offer(self, proposal: Proposal | None, why_not: str) -> None:
        self.proposal = proposal
        if proposal:
            self.task.show_value(proposal.data.table.class_column is not None)
        self.summary.setText(proposal.summary if proposal else why_not)
        restyle(self.summary, "role", "strong" if proposal else "error")
        self.use.setEnabled(proposal is not None)
        self.use.setToolTip("" if proposal else tooltip(why_not or "The table is not read yet."))
        if proposal is None or not self._document.network.layers:
            self._consequence.clear()
        elif proposal.is_new:
            self._consequence.setText("Starts a new document in place of the current one.")
        else:
            self._consequence.setText("The input and output layers change; other weights stay.")

    def _set_option(self, name: str, value: object) -> None:
        # Another split into columns gives other names, which kinds must not point at.
        keeps_names = name in ("decimal", "day_first")
        changes = {name: value, "kinds": self._options.kinds if keeps_names else {}}
        self.read(msgspec.structs.replace(self._options, **changes))

    def _set_kind(self, names: list[str], kind: ColumnKind) -> None:
        kinds = self._options.kinds | dict.fromkeys(names, kind)
        self.read(msgspec.structs.replace(self._options, kinds=kinds))

    def _set_role(self, names: list[str], role: Role) -> None:
        if self.draft:
            self.show_draft(self.draft.with_role(names, role))

    def _set_task(self, classify: bool) -> None:
        if self.draft:
            self.show_draft(replace(self.draft, classify=classify))

    def _set_picture(self, picture: Picture | None) -> None:
        if self.draft:
            self.show_draft(self.draft.as_picture(picture))


class _Trouble(QWidget):
    """Why the table could not be read, over a button for each way on."""

    def __init__(self) -> None:
        super().__init__()
        self._problem = Label(role="strong", wrap=True)
        self._problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons = column()
        centred = row(None, self._buttons, None)
        self.setLayout(column(None, self._problem, centred, None, gap=4, margin=12))

    def show_problem(self, text: str, remedies: Sequence[tuple[str, Callable[[], object]]]) -> None:
        self._problem.setText(text)
        for old in self.findChildren(Button):
            old.hide()
            old.deleteLater()
        for label, remedy in remedies:
            self._buttons.addWidget(button := Button(literal(label), remedy))
            button.show()
