"""The scales of a plot against the epoch: where a value goes, and which values get a label."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from nnstudio.network.arrays import Array
from nnstudio.numerals import format_number

_LARGEST_SHOWN = 1e280  # so that a range can be rounded up and stay finite


@dataclass(frozen=True)
class Scale:
    """With `logarithmic`, the ends are powers of ten."""

    low: float
    high: float
    logarithmic: bool = False

    @classmethod
    def around(cls, values: Array, logarithmic: bool) -> "Scale":
        """The ends are round, so that they seldom move during a run."""
        shown = _heights(values, logarithmic)
        shown = shown[np.isfinite(shown)]
        if logarithmic:
            low, high = (math.floor(shown.min()), shown.max()) if shown.size else (-2, 0)
            return cls(low, max(math.ceil(high), low + 1), logarithmic)
        least, most = float(shown.min(initial=0)), float(shown.max(initial=0))
        if most - least < 1 / _LARGEST_SHOWN:
            return cls(0, 1)
        step = _round_step((most - least) / 12)
        return cls(step * math.floor(least / step), step * math.ceil(most / step))

    def ticks(self, most: int) -> list[float]:
        least = (self.high - self.low) / max(2, most)
        step = math.ceil(least) if self.logarithmic else _round_step(least)
        counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [10.0 ** (step * count) if self.logarithmic else step * count for count in counts]


@dataclass(frozen=True)
class Axes:
    area: QRectF
    last_epoch: int
    scale: Scale

    def x(self, epochs: Array | float) -> Array:
        return np.asarray(self.area.left() + epochs * (self.area.width() / self.last_epoch))

    def y(self, values: Array | float) -> Array:
        scale = self.scale
        shares = (_heights(np.asarray(values), scale.logarithmic) - scale.low) / (
            scale.high - scale.low
        )
        return self.area.bottom() - shares * self.area.height()

    def epoch_at(self, x: float) -> float:
        return (x - self.area.left()) / self.area.width() * self.last_epoch

    def epoch_ticks(self) -> range:
        step = _round_step(self.last_epoch / max(2, int(self.area.width() / 50)))
        return range(0, self.last_epoch + 1, max(1, int(step)))

    def points(self, epochs: Array, values: Array) -> Array:
        """A line's corners, shaped (n, 2). A dense line keeps the extremes of each few pixels."""
        points: Array = np.column_stack([self.x(epochs), self.y(values)])
        points = points[np.isfinite(points[:, 1])]
        if len(points) < 3:
            return points
        size = int(3 * len(points) / max(3, points[-1, 0] - points[0, 0]))
        if size <= 2:
            return points
        groups = points[: len(points) // size * size, 1].reshape(-1, size)
        starts = size * np.arange(len(groups))
        extremes = (starts + groups.argmin(axis=1), starts + groups.argmax(axis=1))
        kept = np.unique(np.concatenate([[0], *extremes, range(groups.size - 1, len(points))]))
        return points.take(kept, axis=0)


def tick_text(value: float) -> str:
    if value == 0 or 1e-3 <= abs(value) < 1e5:
        return f"{value:,.0f}" if value >= 1000 else format_number(value, 4)
    digits, exponent = f"{value:.1e}".split("e")
    return f"{digits.removesuffix('.0')}e{int(exponent)}".replace("-", "−")


def _heights(values: Array, logarithmic: bool) -> Array:
    heights: Array = values.clip(-_LARGEST_SHOWN, _LARGEST_SHOWN)
    if logarithmic:  # 0 has no logarithm
        heights = np.log10(np.where(heights > 1 / _LARGEST_SHOWN, heights, np.nan))
    return heights


def _round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= least)
