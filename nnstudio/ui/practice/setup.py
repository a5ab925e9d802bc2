"""The dialog that turns the network into an exercise."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QWidget

from nnstudio.document.document import Document
from nnstudio.document.lessons import practice
from nnstudio.errors import StudioError
from nnstudio.explain.quantities import BACKWARD_KINDS, Kind
from nnstudio.network.parts import Edge
from nnstudio.numerals import count_of
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.basics import Label, column, restyle
from nnstudio.ui.widgets.dialogs import add_mnemonics


class SetupDialog(QDialog):
    def __init__(self, parent: QWidget, editor: Editor, *, on_paper: bool = False) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export worksheet" if on_paper else "Practice")
        self._where = "on paper" if on_paper else "on the canvas or in the Math panel"
        self._editor = editor
        self._edges = [part for part in editor.selection if isinstance(part, Edge)]
        exercise, has_target = editor.document.exercise, bool(editor.document.target)
        hidden = exercise.hide if exercise else (Kind.SUM, Kind.ACTIVATION)
        selected = count_of(len(self._edges), "selected weight")
        needs = "" if has_target else " (set a target first)"
        self._boxes = {
            Kind.SUM: QCheckBox("Weighted sums z"),
            Kind.ACTIVATION: QCheckBox("Activations a"),
            Kind.WEIGHT: QCheckBox(selected if self._edges else "A few weights, found from z"),
            Kind.DELTA: QCheckBox(f"Errors δ{needs}"),
            Kind.GRADIENT: QCheckBox(f"Gradients ∂L/∂w{needs}"),
        }
        self._outcome = Label(wrap=True)
        self._outcome.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        verb = "Next" if on_paper else "Start"
        self._start = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for kind, box in self._boxes.items():
            box.setEnabled(has_target or kind not in BACKWARD_KINDS)
            box.setChecked(kind in hidden and box.isEnabled())
            box.toggled.connect(self._preview)
        heading = Label("Which numbers should be hidden?", "strong")
        self.setLayout(column(heading, *self._boxes.values(), self._outcome, buttons, margin=4))
        self._start.setDefault(True)  # it holds only once the button is in the dialog
        self.setMinimumWidth(380)
        add_mnemonics(self)
        self._preview()

    def begin(self, document: Document) -> Document:
        hide = [kind for kind, box in self._boxes.items() if box.isChecked()]
        return practice.begin(document, hide, self._edges)

    def _preview(self) -> None:
        try:
            blanks = self.begin(self._editor.document).veil.blank_count
        except StudioError as error:
            blanks, text = 0, str(error)
        else:
            text = f"{count_of(blanks, 'blank')} to fill in, {self._where}."
        self._outcome.setText(text)
        restyle(self._outcome, "role", "muted" if blanks else "error")
        self._start.setEnabled(blanks > 0)


def set_exercise(parent: QWidget, editor: Editor) -> None:
    dialog = SetupDialog(parent, editor)
    if dialog.exec():
        editor.apply("Start practice", dialog.begin)
    dialog.deleteLater()


def exercise_for_paper(parent: QWidget, editor: Editor) -> Document | None:
    """The exercise in progress, or else one that is asked for and leaves the window as it is."""
    document = editor.history.document
    if document.exercise:
        return document
    dialog = SetupDialog(parent, editor, on_paper=True)
    is_accepted = dialog.exec()
    dialog.deleteLater()
    return dialog.begin(document) if is_accepted else None
