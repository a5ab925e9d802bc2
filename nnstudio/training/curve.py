"""A loss curve: an array with a row of (epoch, train loss, test loss) for each recorded epoch.

Epochs rise from row to row. The test loss is NaN where there are no test rows.
"""

import numpy as np

from nnstudio.network.arrays import Array, read_only

MAX_CURVE_POINTS = 1000


def last_epoch(curve: Array) -> int:
    return int(curve[-1, 0]) if len(curve) else 0


class CurveRecorder:
    """A growing loss curve in fixed memory: evenly spaced epochs, and always the newest."""

    def __init__(self, curve: Array) -> None:
        self._rows = np.empty((max(len(curve), MAX_CURVE_POINTS) + 2, 3))
        self._rows[: len(curve)] = curve
        self._count = len(curve)
        self._spacing = 1

    @property
    def curve(self) -> Array:
        return read_only(self._rows[: self._count])

    def add(self, epoch: int, train_loss: float, test_loss: float) -> None:
        while epoch > self._spacing * MAX_CURVE_POINTS or self._count == len(self._rows):
            self._spacing *= 2
            rows = self._rows[: self._count]
            kept = rows[rows[:, 0] % self._spacing == 0][-MAX_CURVE_POINTS - 1 :]
            self._count = len(kept)
            self._rows[: self._count] = kept
        if self._count:
            last = self._rows[self._count - 1, 0]
            if last == epoch or last % self._spacing:  # measured again, or kept only as the newest
                self._count -= 1
        self._rows[self._count] = epoch, train_loss, test_loss
        self._count += 1
