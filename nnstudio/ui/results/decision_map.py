"""The plane of two inputs, coloured by what the network answers there."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from nnstudio.document.document import Document
from nnstudio.document.evaluation.plane import Span, plane_columns, plane_of, plane_ranges
from nnstudio.document.evaluation.regions import regions, surface
from nnstudio.network.arrays import Array, Indices
from nnstudio.numerals import format_significant
from nnstudio.ui.results.marks import Entry
from nnstudio.ui.results.view import Scatter
from nnstudio.ui.theme import Colours, mix, theme

_SHADES = 32
_FAINTEST, _STRONGEST = 0.08, 0.45  # the points are in full colour, and must stand out
_POINT_SHADES = 15


class DecisionMap(Scatter):
    title = "Map of the two inputs"
    icon = "chart-scatter-plot"
    runs_all_rows = False

    @classmethod
    def suits(cls, document: Document) -> bool:
        return bool(plane_columns(document) and document.data and not document.data.reconstruct)

    @property
    def titles(self) -> tuple[str, str]:
        across, up = self.rows.encoding.input_columns
        return across, up

    def locate(self) -> Array:
        return np.stack([self.rows.table.columns[name] for name in self.titles], axis=1)

    @cached_property
    def ranges(self) -> tuple[Span, Span]:
        return plane_ranges(self.rows.data, self.titles)

    @property
    def current_point(self) -> Array:
        return self._case_in_numbers()

    def groups(self) -> tuple[Indices, list[QColor]]:
        if self.rows.classes:
            return super().groups()
        levels = _levels(self.rows.targets[:, self.output], self._target_range, _POINT_SHADES)
        return levels, _diverging(theme.colours, theme.colours.border, _POINT_SHADES, 1)

    def colour_key(self) -> list[Entry]:
        if self.rows.classes:
            return super().colour_key()
        encoding = self.rows.encoding
        ends = np.tile(self._target_range, (len(encoding.outputs), 1)).T
        low, high = map(format_significant, encoding.decode(ends)[:, self.output])
        name, colours = encoding.outputs[self.output].label, theme.colours
        return [Entry(f"{name} {low}", colours.negative), Entry(high, colours.positive)]

    def draw_under(self, painter: QPainter, rect: QRectF) -> None:
        pixels = self._pixels()
        height, width = pixels.shape
        image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self.axes(rect).area, image.copy())

    def case_at(self, point: QPointF, rect: QRectF) -> tuple[float, ...] | None:
        axes = self.axes(rect)
        return axes.value_at(point) if axes.area.contains(point) else None

    @cached_property
    def _target_range(self) -> Span:
        targets = self.rows.targets[:, self.output]
        low, high = float(targets.min()), float(targets.max())
        return (low, high) if low < high else (low - 1, high + 1)

    def _pixels(self) -> NDArray[np.uint32]:
        plane = plane_of(self.document)
        assert plane is not None
        outputs, count = plane.activations[-1], len(self.rows.classes)
        if count:
            picked, sureness = regions(outputs, self.document.network.layers[-1].activation)
            shades = picked * _SHADES + _levels(sureness, (0, 1), _SHADES)
        else:
            shades = _levels(surface(outputs[..., self.output]), self._target_range, 2 * _SHADES)
        return _palette(theme.colours, count).take(shades)


def _levels(values: NDArray[np.floating], span: Span, count: int) -> Indices:
    scaled = (values - span[0]) * (count / (span[1] - span[0]))
    levels: Indices = scaled.clip(0, count - 1).astype(np.intp)
    return levels


def _diverging(colours: Colours, middle: QColor, count: int, strength: float) -> list[QColor]:
    return [
        mix(middle, colours.of_sign(value), abs(value) * strength)
        for value in np.linspace(-1, 1, count).tolist()
    ]


@lru_cache(maxsize=4)
def _palette(colours: Colours, class_count: int) -> NDArray[np.uint32]:
    """Each class's shades in turn or, with no classes, the shades from low to high."""
    if class_count:
        shades = [
            mix(colours.surface, colours.of_class(at), share)
            for at in range(class_count)
            for share in np.linspace(_FAINTEST, _STRONGEST, _SHADES).tolist()
        ]
    else:
        shades = _diverging(colours, colours.surface, 2 * _SHADES, 0.7)
    return np.array([shade.rgb() for shade in shades], np.uint32)
