"""The examples as pictures, with a few lines on what to try with the chosen one."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from nnstudio.document.document import Document
from nnstudio.document.examples import EXAMPLE_GROUPS, EXAMPLES, load_example
from nnstudio.ui.canvas.picture import thumbnail
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, rule
from nnstudio.ui.widgets.cards import Cards
from nnstudio.ui.widgets.dialogs import add_mnemonics

_PICTURE = QSize(176, 64)
_CARD = _PICTURE + QSize(14 * SPACE, 8 * SPACE)


class Gallery(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Examples")
        self._documents = documents = {name: load_example(name) for name in EXAMPLES}
        groups = {
            heading: {name: documents[name].title for name in names}
            for heading, names in EXAMPLE_GROUPS.items()
        }
        self._cards = Cards("Examples", groups, _PICTURE, _CARD)
        self._title = ElidedLabel(role="strong")
        self._summary = Label(role="muted")
        self._description = Label(wrap=True)
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._description.setMinimumHeight(14 * SPACE)
        accept = Button("Open example", self.accept, role="primary")
        self.setLayout(
            column(
                self._cards,
                rule(),
                row(self._title, self._summary, None, gap=3),
                self._description,
                row(None, Button("Cancel", self.reject), accept),
                margin=4,
            )
        )
        accept.setDefault(True)
        add_mnemonics(self)
        self._cards.picked.connect(self._describe)
        self._cards.itemDoubleClicked.connect(self.accept)
        self._cards.choose(EXAMPLES[0])
        ratio = self.devicePixelRatioF()
        self._cards.draw(lambda name: thumbnail(_without_maps(documents[name]), _PICTURE, ratio))

    @property
    def chosen(self) -> str:
        return self._cards.chosen

    def _describe(self, name: str) -> None:
        document = self._documents[name]
        self._title.setText(document.title)
        self._summary.setText(document.names.summary())
        self._description.setText(document.description)


def _without_maps(document: Document) -> Document:
    """At this size, the maps inside the neurons are only blots."""
    return replace(document, neuron_maps=False)
