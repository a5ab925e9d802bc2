"""The data sets as thumbnails, their options, and the offer to fit the layers to the choice."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from nnstudio.data.builtin import DATA_GROUPS, DATA_SETS
from nnstudio.data.source import DataSource
from nnstudio.document import learning
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Seed
from nnstudio.ui.data.options import DataOptions
from nnstudio.ui.data.thumbnails import thumbnail
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, Label, column, restyle, row, rule
from nnstudio.ui.widgets.cards import Cards
from nnstudio.ui.widgets.fields import NumberField

_PICTURE, _CARD, _PREVIEW = QSize(96, 64), QSize(126, 96), QSize(240, 160)


def choose_data(parent: QWidget, editor: Editor, *, to_train: bool = False) -> bool:
    """Ask for data, and give it to the document. Returns False if cancelled."""
    picker = DataPicker(parent, editor.history.document, to_train=to_train)
    accepted = picker.exec()
    picker.deleteLater()
    return bool(accepted) and editor.apply("Choose data", lambda old: picker.edit(old, editor.rng))


class DataPicker(QDialog):
    """With `to_train`, layers that cannot take the data must be fitted to it."""

    def __init__(self, parent: QWidget, document: Document, *, to_train: bool = False) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose data")
        self._document, self._to_train = document, to_train
        self._data = document.data or _first_that_fits(document)
        self._wants_fit: bool | None = None  # until the user says
        self._refused = False
        groups = {
            heading: {each.name: each.title for each in sets}
            for heading, sets in DATA_GROUPS.items()
        }
        self.cards = Cards("Data sets", groups, _PICTURE, _CARD)
        self.options = DataOptions()
        self.fit = QCheckBox("Fit the input and output layers")
        self.note = Label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setFixedHeight(9 * SPACE)
        self.preview, self._title = Label(), Label(role="strong")
        self._description = Label(role="muted", wrap=True)
        self.use = Button("Train" if to_train else "Use this data", self.accept, role="primary")
        self._lay_out()
        self.use.setDefault(True)
        self.cards.choose(self._data.name)
        self.cards.picked.connect(self._pick)
        self.cards.itemDoubleClicked.connect(self.accept)
        self.options.edited.connect(self._change)
        self.fit.clicked.connect(self._set_fit)
        self._show()
        ratio = self.devicePixelRatioF()
        self.cards.draw(lambda name: thumbnail(DataSource(name).table, _PICTURE, ratio))

    def edit(self, document: Document, seed: Seed) -> Document:
        chosen = learning.with_data(document, self._data)
        return learning.fit_to_data(chosen, seed) if self.fit.isChecked() else chosen

    def accept(self) -> None:
        # A click on a button takes no focus, so what was just typed is still in its field.
        self._refused = False
        field = self.focusWidget()
        if (not isinstance(field, NumberField) or field.commit()) and not self._refused:
            super().accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), NumberField)):  # there, it previews
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(_PREVIEW.width())
        side.setLayout(column(self.preview, self._title, self._description, self.options, None))
        foot = row(gap=2)
        foot.addLayout(column(self.fit, self.note, gap=1), 1)
        for button in (Button("Cancel", self.reject), self.use):
            foot.addWidget(button, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(row(self.cards, side), rule(), foot, margin=4))

    def _pick(self, name: str) -> None:
        own = self._document.data  # coming back to it brings back its options and painting
        self._data = own if own and own.name == name else self._data.changed(name=name)
        self._show()

    def _change(self, changes: dict[str, object]) -> None:
        try:
            self._data = self._data.changed(**changes)
        except StudioError as error:
            self._refused = True
            self._say(str(error), "error")
        else:
            self._show()

    def _set_fit(self) -> None:
        self._wants_fit = self.fit.isChecked()
        self._show()

    def _show(self) -> None:
        data = self._data
        self.preview.setPixmap(thumbnail(data.table, _PREVIEW, self.devicePixelRatioF()))
        self._title.setText(data.title)
        self._description.setText(data.data_set.description)
        self.options.show_data(data)
        self._offer_to_fit(learning.with_data(self._document, data))

    def _offer_to_fit(self, chosen: Document) -> None:
        problem, own = learning.misfit(chosen), self._document.data
        is_fitted = not problem and chosen.encoding == learning.proposed_encoding(chosen)
        is_needed = bool(problem) and (self._to_train or not chosen.network.layers)
        is_advised = bool(problem) or own is None or own.name != self._data.name
        wanted = is_advised if self._wants_fit is None else self._wants_fit
        self.fit.setEnabled(not (is_fitted or is_needed))
        self.fit.setChecked(is_needed or (wanted and not is_fitted))
        if is_fitted:
            self._say("The layers fit this data already.")
        elif self.fit.isChecked():
            scales = "scales the numbers, " if self._data.table.needs_scaling else ""
            self._say(
                f"{problem or 'The sizes are right already.'} Fitting names the neurons, {scales}"
                "and picks the output’s activation and the loss. All other weights are kept."
            )
        else:
            self._say(problem or "The network stays as it is.")

    def _say(self, text: str, role: str = "muted") -> None:
        self.note.setText(text)
        restyle(self.note, "role", role)


def _first_that_fits(document: Document) -> DataSource:
    sources = [DataSource(name) for name in DATA_SETS]
    fitting = (each for each in sources if not learning.misfit(learning.with_data(document, each)))
    return next(fitting, sources[0])
