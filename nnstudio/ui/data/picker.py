"""The data sets as thumbnails, their options, and the offer to fit the layers to the choice."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from nnstudio.data.builtin import DATA_GROUPS, DATA_SETS
from nnstudio.data.source import DataSource
from nnstudio.data.table import Table
from nnstudio.document.document import Document
from nnstudio.document.learning import feeding, running
from nnstudio.document.learning.fitting import fit_to_data, proposed_encoding, with_data
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Seed
from nnstudio.ui.data.importer import Importer
from nnstudio.ui.data.options import DataOptions
from nnstudio.ui.data.thumbnails import thumbnail
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, restyle, row, rule
from nnstudio.ui.widgets.cards import Cards
from nnstudio.ui.widgets.fields import ENTER_KEYS, NumberField

_PICTURE, _CARD, _PREVIEW = QSize(96, 64), QSize(126, 96), QSize(240, 160)
_OWN, _OWN_GROUP = "own", "Tables and pictures"
_NO_TABLE = Table({}, ())
_IMPORT, _EDIT_ROLES = 2, 3  # ways out of the dialog, besides Qt's 0 and 1


def choose_data(
    parent: QWidget, editor: Editor, importer: Importer, *, to_train: bool = False
) -> bool:
    """Ask for data, and give it to the document. Returns False if cancelled."""
    picker = DataPicker(parent, editor.history.document, to_train=to_train)
    outcome = picker.exec()
    picker.deleteLater()
    if outcome == _IMPORT:
        return importer.choose_file()
    if outcome == _EDIT_ROLES:
        return importer.edit_roles()
    return bool(outcome) and editor.apply("Choose data", lambda old: picker.edit(old, editor.rng))


class DataPicker(QDialog):
    """With `to_train`, layers that cannot take the data must be fitted to it."""

    def __init__(self, parent: QWidget, document: Document, *, to_train: bool = False) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose data")
        self._document, self._to_train = document, to_train
        self._data = document.data or _first_that_fits(document)
        self._wants_fit: bool | None = None  # until the user says
        self._wants_fresh: bool | None = None
        self._refused = False
        groups = {
            heading: {each.name: each.title for each in sets}
            for heading, sets in DATA_GROUPS.items()
        }
        groups[_OWN_GROUP] = {_OWN: "Your own table…"} | groups[_OWN_GROUP]
        self.cards = Cards("Data sets", groups, _PICTURE, _CARD)
        self.options = DataOptions()
        self.fit = QCheckBox("Fit the input and output layers")
        self.fresh = QCheckBox("Start from fresh weights")
        self._roles = Button("Columns and roles…", lambda: self.done(_EDIT_ROLES))
        self._open = Button("Open a table…", lambda: self.done(_IMPORT))
        self.note = Label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setFixedHeight(9 * SPACE)
        self.preview, self._title = Label(), ElidedLabel(role="strong")
        self._description = Label(role="muted", wrap=True)
        self.use = Button("Train" if to_train else "Use this data", self.accept, role="primary")
        self._lay_out()
        self.use.setDefault(True)
        self.cards.choose(self._data.name or _OWN)
        self.cards.picked.connect(self._pick)
        self.cards.itemDoubleClicked.connect(self.accept)
        self.cards.itemClicked.connect(self._open_if_asked)
        self.fresh.clicked.connect(self._set_fresh)
        self.options.edited.connect(self._change)
        self.fit.clicked.connect(self._set_fit)
        self._show()
        self.cards.draw(self._card_picture)

    def edit(self, document: Document, seed: Seed) -> Document:
        chosen = with_data(document, self._data)
        fitted = fit_to_data(chosen, seed) if self.fit.isChecked() else chosen
        return running.randomise(fitted, seed) if self.fresh.isChecked() else fitted

    def accept(self) -> None:
        if self._lacks_table:
            self.done(_IMPORT)
            return
        # A click on a button takes no focus, so what was just typed is still in its field.
        self._refused = False
        field = self.focusWidget()
        if (not isinstance(field, NumberField) or field.commit()) and not self._refused:
            super().accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in ENTER_KEYS
        if not (is_enter and isinstance(self.focusWidget(), NumberField)):  # there, it previews
            super().keyPressEvent(event)

    @property
    def _lacks_table(self) -> bool:
        """Whether the card for an own table is chosen, with no table behind it yet."""
        return self.cards.chosen == _OWN and self._data.own is None

    def _open_if_asked(self) -> None:
        if self._lacks_table:
            self.done(_IMPORT)

    def _card_picture(self, name: str) -> QPixmap:
        table = _NO_TABLE if name == _OWN else DataSource(name).table
        return thumbnail(table, _PICTURE, self.devicePixelRatioF())

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(_PREVIEW.width())
        about = self.preview, self._title, self._description
        side.setLayout(column(*about, self._roles, self._open, self.options, None))
        foot = row(gap=2)
        foot.addLayout(column(row(self.fit, self.fresh, None, gap=4), self.note, gap=1), 1)
        for button in (Button("Cancel", self.reject), self.use):
            foot.addWidget(button, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(row(self.cards, side), rule(), foot, margin=4))

    def _pick(self, name: str) -> None:
        current = self._document.data  # coming back to it brings back its options and painting
        if current and (current.name or _OWN) == name:
            self._data = current
        elif name != _OWN:
            self._data = self._data.changed(name=name)
        self._show()

    def _change(self, changes: dict[str, object]) -> None:
        try:
            self._data = self._data.changed(**changes)
        except StudioError as error:
            self._refused = True
            self._say(str(error), "error")
            self.options.reconstruct.setChecked(self._data.reconstruct)
        else:
            self._show()

    def _set_fit(self) -> None:
        self._wants_fit = self.fit.isChecked()
        self._show()

    def _set_fresh(self) -> None:
        self._wants_fresh = self.fresh.isChecked()
        self._show()

    def _show(self) -> None:
        data = self._data
        self._open.setVisible(self.cards.chosen == _OWN)
        self._roles.setVisible(data.own is not None)
        for widget in (self.options, self.fit, self.fresh):
            widget.setVisible(not (self._lacks_table or data.problem))
        self.use.setEnabled(not data.problem)
        if self._lacks_table:
            self.preview.setPixmap(thumbnail(_NO_TABLE, _PREVIEW, self.devicePixelRatioF()))
            self._title.setText("Your own table")
            self._description.setText("A CSV file, a spreadsheet or other text in columns.")
            self._say("You can also drop a table on the window, or paste cells on the canvas.")
            return
        self.preview.setPixmap(thumbnail(data.table, _PREVIEW, self.devicePixelRatioF()))
        self._title.setText(data.title)
        self._description.setText(data.data_set.description)
        if data.problem:
            self._say(data.problem, "error")
            return
        self.options.show_data(data)
        self._offer_fresh_weights()
        self._offer_to_fit(with_data(self._document, data))

    def _offer_fresh_weights(self) -> None:
        current, progress = self._document.data, self._document.progress
        is_trained = progress is not None and progress.epoch > 0
        is_advised = is_trained and not (current and current.is_same_set(self._data))
        self.fresh.setVisible(bool(self._document.network.connections))
        self.fresh.setChecked(is_advised if self._wants_fresh is None else self._wants_fresh)

    def _offer_to_fit(self, chosen: Document) -> None:
        problem, own = feeding.misfit(chosen), self._document.data
        is_fitted = not problem and chosen.encoding == proposed_encoding(chosen)
        is_needed = bool(problem) and (self._to_train or not chosen.network.layers)
        is_advised = bool(problem) or own is None or own.name != self._data.name
        wanted = is_advised if self._wants_fit is None else self._wants_fit
        self.fit.setEnabled(not (is_fitted or is_needed))
        self.fit.setChecked(is_needed or (wanted and not is_fitted))
        is_fresh = self.fresh.isChecked()
        if is_fitted:
            self._say("The layers fit this data already.")
        elif self.fit.isChecked():
            scales = "scales the numbers, " if self._data.table.needs_scaling else ""
            self._say(
                f"{problem or 'The sizes are right already.'} Fitting names the neurons, {scales}"
                "and picks the output’s activation and the loss."
                + ("" if is_fresh else " All other weights are kept.")
            )
        else:
            self._say(problem or f"The {'shape' if is_fresh else 'network'} stays as it is.")

    def _say(self, text: str, role: str = "muted") -> None:
        self.note.setText(text)
        restyle(self.note, "role", role)


def _first_that_fits(document: Document) -> DataSource:
    sources = [DataSource(name) for name in DATA_SETS]
    fitting = (each for each in sources if not feeding.misfit(with_data(document, each)))
    return next(fitting, sources[0])
