"""Painting points into a document's data, and erasing them."""

from collections.abc import Iterable, Sequence

import numpy as np

from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import data_of, misfit
from nnstudio.document.learning.fitting import fit_to_data, with_data
from nnstudio.errors import StudioError


def add_points(document: Document, points: Iterable[Sequence[float]], label: str) -> Document:
    """Paint (x, y) points of one class. A class that is new gets an output neuron."""
    data = data_of(document)
    new = tuple((round(float(x), 3) + 0.0, round(float(y), 3) + 0.0, label) for x, y in points)
    painted = with_data(document, data.changed(painted=data.painted + new))
    if data_of(painted).table.categories == data.table.categories or misfit(document):
        return painted
    return fit_to_data(painted)


def remove_points_near(document: Document, x: float, y: float, radius: float) -> Document:
    """Erase every point within `radius`, whether it was painted or came with the data."""
    data = data_of(document)
    if not data.can_paint:
        raise StudioError("Points can be erased only from data with two inputs and classes.")
    across, up = (data.table.columns[name] for name in data.table.axes)
    original, painted = np.split(np.hypot(across - x, up - y) <= radius, [len(data.kept_rows)])
    erased = tuple(sorted([*data.erased, *data.kept_rows[original].tolist()]))
    kept = tuple(point for point, near in zip(data.painted, painted, strict=True) if not near)
    return with_data(document, data.changed(erased=erased, painted=kept))
