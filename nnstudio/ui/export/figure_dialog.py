"""Export figure: what to draw and how, beside a preview."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QWidget

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.ui.export.destination import export_to, saved
from nnstudio.ui.export.preview import FigurePreview, quick_copy
from nnstudio.ui.figures.diagram import diagram_drawing, is_slow_to_draw
from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.figures.formats import FORMATS, as_image, as_svg, as_tikz, compressed, figure_file
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.basics import Button, Label, column, row
from nnstudio.ui.widgets.dialogs import tell
from nnstudio.ui.widgets.fields import Choice

_Result = TypeVar("_Result")

_DIAGRAM = "Diagram"
_SCALES = (1, 2, 3, 4, 6, 8)
_ADVICE = {
    ".svg": "Vectors, for the web, slides and drawing programs.",
    ".pdf": "Vectors on a page cropped to the figure, for papers.",
    ".tex": "Drawing commands for LaTeX.",
}


class FigureDialog(QDialog):
    """Once it is accepted, `message` says what was done."""

    last_format = ".svg"  # of any window, until the application ends

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        plots: Mapping[str, Drawing],
        suggest: Callable[[str], Path],
    ) -> None:
        """`suggest` gives a path with a given ending."""
        super().__init__(parent)
        self.setWindowTitle("Export figure")
        self.message = ""
        self._document, self._plots, self._suggest = document, plots, suggest
        self._subject = Choice("Figure", ((title, title) for title in (_DIAGRAM, *plots)))
        self._format = Choice("Format", FORMATS.items())
        self._format.show_value(self.last_format)
        self._scale = Choice("Scale", ((each, f"{each}×") for each in _SCALES))
        self._scale.show_value(2)
        self._scale_label = Label("Scale", "muted")
        self._values = QCheckBox("Show values")
        self._values.setChecked(True)
        self._transparent = QCheckBox("Transparent background")
        self._note = Label(role="muted", wrap=True)
        self._preview = FigurePreview()
        self._lay_out()
        for signal in (self._subject.currentIndexChanged, self._values.toggled):
            signal.connect(self._redraw)
        for choice in (self._format, self._scale):
            choice.currentIndexChanged.connect(self._refresh)
        self._transparent.toggled.connect(self._refresh)
        self._redraw()

    @property
    def _suffix(self) -> str:
        return str(self._format.value)

    @property
    def _factor(self) -> int:
        return _SCALES[self._scale.currentIndex()]

    @property
    def _is_transparent(self) -> bool:
        return self._suffix == ".png" and self._transparent.isChecked()

    def _lay_out(self) -> None:
        options = QWidget()
        options.setFixedWidth(52 * SPACE)
        options.setLayout(
            column(
                *(Label("Figure", "muted"), self._subject, self._values),
                *(Label("Format", "muted"), self._format),
                *(self._scale_label, self._scale, self._transparent, self._note, None),
            )
        )
        copy = Button("Copy", self._copy, icon_name="content-copy", tip="Copy to the clipboard")
        save = Button("Save…", self._save, role="primary")
        buttons = row(copy, None, Button("Cancel", self.reject), save)
        self.setLayout(column(row(self._preview, options, gap=4), buttons, gap=3, margin=4))
        save.setDefault(True)
        self.resize(230 * SPACE, 140 * SPACE)

    def _redraw(self) -> None:
        plot = self._plots.get(str(self._subject.value))
        self._values.setVisible(plot is None)
        document, values = self._document, self._values.isChecked()

        def with_copy(_: object) -> tuple[Drawing, Drawing]:
            drawing = diagram_drawing(document, values=values)
            return drawing, quick_copy(drawing)

        if plot or not is_slow_to_draw(document):
            self._drawing = self._previewed = plot or diagram_drawing(document, values=values)
        elif made := run_in_background(self._front, "Drawing the figure", with_copy):
            self._drawing, self._previewed = made
        else:
            QTimer.singleShot(0, self, self.reject)  # later, as it may not be open yet
            return
        self._refresh()

    @property
    def _front(self) -> QWidget:
        """The window that progress is shown over."""
        return self if self.isVisible() else self.parentWidget() or self

    def _drawn(self, draw: Callable[[], _Result]) -> _Result | None:
        """None if the user cancels. A plot is a widget, so it stays on the window's thread."""
        if self._drawing.is_slow:
            return run_in_background(self, "Drawing the figure", lambda _: draw())
        return draw()

    def _refresh(self) -> None:
        for control in (self._scale_label, self._scale, self._transparent):
            control.setVisible(self._suffix == ".png")
        pixels = (self._drawing.size * self._factor).toSize()
        size = f"{pixels.width():,} × {pixels.height():,} pixels"
        self._note.setText(_ADVICE.get(self._suffix, size))
        self._preview.show_drawing(self._previewed, self._is_transparent)

    def _copy(self) -> None:
        """Few programs paste vectors, so they go with a picture."""
        drawing, suffix = self._drawing, self._suffix
        as_picture = partial(as_image, drawing, self._factor, self._is_transparent)

        def forms() -> tuple[bytes, QImage | None]:
            if suffix == ".tex":
                return as_tikz(drawing), None
            return b"" if suffix == ".png" else as_svg(drawing), as_picture()

        try:
            made = self._drawn(forms)
        except StudioError as error:
            tell(self, "The figure was not copied.", str(error))
            return
        if made is None:
            return
        (vectors, image), content = made, QMimeData()
        if image is None:
            content.setText(vectors.decode())
        else:
            content.setImageData(image)
            if vectors:
                content.setData("image/svg+xml", vectors)
        QApplication.clipboard().setMimeData(content)
        self._finish("Copied the figure")

    def _save(self) -> None:
        def write(path: Path) -> str | None:
            if (typed := path.suffix.lower()) in FORMATS:
                self._format.show_value(typed)
            content = self._file()
            return None if content is None else saved(path, content)

        suffix, subject = self._suffix, str(self._subject.value)
        ending = "" if subject == _DIAGRAM else "-" + "-".join(subject.lower().split())
        suggestion = self._suggest(ending + suffix)
        if message := export_to(self, suggestion, FORMATS[suffix], write, others=FORMATS):
            self._finish(message)

    def _file(self) -> bytes | None:
        """None if the user cancels."""
        drawing, factor, transparent = self._drawing, self._factor, self._is_transparent
        if drawing.is_slow or self._suffix != ".png":
            return self._drawn(partial(figure_file, drawing, self._suffix, factor, transparent))
        image = as_image(drawing, factor, transparent)
        return run_in_background(self, "Compressing the picture", lambda _: compressed(image))

    def _finish(self, message: str) -> None:
        self.message, FigureDialog.last_format = message, self._suffix
        self.accept()
