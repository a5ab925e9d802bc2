"""One stroke of painting or erasing points on the map."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from nnstudio.document.document import Document
from nnstudio.document.learning import painting
from nnstudio.errors import StudioError
from nnstudio.ui.editor import Editor
from nnstudio.ui.results.axes import Axes

ERASER_RADIUS = 12
_SPACING = 9  # pixels between dabs
_SCATTER = 3.0


class Stroke:
    """Previewed while it lasts, and then one undo step. With no `label`, it erases."""

    def __init__(self, editor: Editor, axes: Axes, label: str | None, start: QPointF) -> None:
        self._editor, self._axes, self._label = editor, axes, label
        self._last = start
        self._places: list[tuple[float, float]] = []
        self._dab([start])

    def move_to(self, point: QPointF) -> None:
        """Dabs are evenly spaced, however fast the pointer moves."""
        line = QLineF(self._last, point)
        steps = range(_SPACING, int(line.length()) + 1, _SPACING)
        if centres := [line.pointAt(step / line.length()) for step in steps]:
            self._last = centres[-1]
            if self._label is not None:
                offsets = self._editor.rng.normal(0, _SCATTER, (len(centres), 2)).tolist()
                centres = [c + QPointF(*by) for c, by in zip(centres, offsets, strict=True)]
            self._dab(centres)

    def finish(self) -> None:
        self._editor.commit_preview("Erase points" if self._label is None else "Paint points")

    def cancel(self) -> None:
        self._editor.preview(None)

    def _dab(self, centres: list[QPointF]) -> None:
        axes = self._axes
        places = self._places + [axes.value_at(c) for c in centres if axes.area.contains(c)]
        if len(places) == len(self._places):
            return
        try:
            self._edited(self._editor.history.document, places)  # a preview must not raise
        except StudioError as error:
            self._editor.refused.emit(str(error))
        else:
            self._places = places
            self._editor.preview(lambda document: self._edited(document, places))

    def _edited(self, document: Document, places: list[tuple[float, float]]) -> Document:
        if self._label is not None:
            return painting.add_points(document, places, self._label)
        radius = ERASER_RADIUS * float(np.ptp(self._axes.x_range)) / self._axes.area.width()
        for x, y in places:
            document = painting.remove_points_near(document, x, y, radius)
        return document
