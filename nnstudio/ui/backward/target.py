"""The target's values: a class, a field for each output, or one field and a list of outputs."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from nnstudio.document.document import Document
from nnstudio.document.lessons import backprop
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.basics import ElidedLabel, row, tooltip
from nnstudio.ui.widgets.fields import Choice, NumberField

_MOST_FIELDS = 2
_OUTPUT_TIP = "The output whose target is beside it"
_PICKED_TIP = "The output that the network should pick. For a soft target, type less than 1"


class TargetFields(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._listed: object = None  # what the lists were last filled from
        self.category, self.output = Choice("Target class"), Choice("Output")
        self.category.setPlaceholderText("No one class")
        self.category.setToolTip(tooltip("The class that the network should pick"))
        self.category.committed.connect(self._pick_class)
        self.output.committed.connect(self._pick_output)
        for choice, letters in ((self.category, 9), (self.output, 4)):
            policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            choice.setSizeAdjustPolicy(policy)
            choice.setMinimumContentsLength(letters)
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.values = [NumberField(f"Target {at + 1}") for at in range(_MOST_FIELDS)]
        for at, field in enumerate(self.values):
            field.committed.connect(partial(self._type, at))
        self.names = [ElidedLabel() for _ in self.values]
        pairs = (each for pair in zip(self.names, self.values, strict=True) for each in pair)
        self.setLayout(row(self.category, self.output, *pairs, gap=1))

    def refresh(self, document: Document) -> None:
        classes = document.encoding.classes if document.encoding else ()
        size = len(document.target)
        self._fill_lists(document, classes)
        self.category.setVisible(bool(classes))
        self.category.show_value(backprop.target_class(document))
        self.output.setVisible(not classes and size > _MOST_FIELDS)
        if (picked := backprop.target_output(document)) is not None:
            self.output.setCurrentIndex(picked)
        self.output.setToolTip(tooltip(_OUTPUT_TIP if picked is None else _PICKED_TIP))
        shown = size if size <= _MOST_FIELDS else 1
        for at, (name, field) in enumerate(zip(self.names, self.values, strict=True)):
            is_shown = at < shown and not classes
            field.setVisible(is_shown)
            name.setVisible(is_shown and size <= _MOST_FIELDS)
            if is_shown:
                output = self._output_of(at)
                field.show_value(backprop.target_value(document, output), 4)
                name.setText(self.output.itemText(output))
                for widget in (name, field):
                    widget.setToolTip(tooltip(f"What {name.text()} should be"))

    def _fill_lists(self, document: Document, classes: tuple[str, ...]) -> None:
        last = len(document.network.layers) - 1
        layer = document.network.layers[last]
        source = (last, layer.labels, classes, document.notation)
        if source == self._listed:
            return
        self._listed, names = source, document.names
        chosen = max(0, min(self.output.currentIndex(), layer.size - 1))
        self.category.set_options((name, name) for name in classes)
        self.output.set_options((at, names.neuron(last, at)) for at in range(layer.size))
        self.output.setCurrentIndex(chosen)

    def _output_of(self, field: int) -> int:
        return self.output.currentIndex() if self.output.count() > _MOST_FIELDS else field

    def _pick_class(self, name: str) -> None:
        self._editor.apply("Change target", lambda old: backprop.with_target(old, name))

    def _pick_output(self, output: int) -> None:
        """While the target is one class, the list picks it. Otherwise it shows another value."""
        if backprop.target_output(self._editor.document) not in (None, output):
            self._type(0, 1.0)
        self.refresh(self._editor.document)

    def _type(self, field: int, value: float) -> None:
        output = self._output_of(field)
        if output < len(self._editor.document.target):  # a field also commits as the bar hides
            edit = partial(backprop.with_target_value, output=output, value=value)
            self._editor.apply("Change target", edit)
