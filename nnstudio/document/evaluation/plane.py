"""What every neuron computes over the plane of a data set with two inputs."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from nnstudio.data.sheet import ColumnKind
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import encoding_in_use
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array
from nnstudio.network.trace import trace

_FINEST, _COARSEST = 56, 12
_WORK = 12e6  # multiplications that a frame can spare
_MARGIN = 0.08
_FARTHEST = 1e100

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Plane:
    """`activations[layer]` is shaped (rows, columns, neurons), with the largest y in row 0."""

    columns: tuple[str, str]
    x_range: Span
    y_range: Span
    activations: tuple[Array, ...]


_planes: WeakKeyDictionary[Document, Plane] = WeakKeyDictionary()


def plane_columns(document: Document) -> tuple[str, str] | None:
    """The two columns that span the plane, if the network reads just two numbers of its data."""
    try:
        encoding = encoding_in_use(document)
    except StudioError:
        return None
    names = encoding.input_columns
    if len(names) != 2 or set(encoding.input_kinds.values()) != {ColumnKind.NUMBER}:
        return None
    return names[0], names[1]


def plane_of(document: Document) -> Plane | None:
    if document not in _planes and (names := plane_columns(document)):
        _planes.clear()  # the undo history keeps documents alive, but only the newest is drawn
        _planes[document] = _survey(document, names)
    return _planes.get(document)


def plane_ranges(data: DataSource, names: tuple[str, str]) -> tuple[Span, Span]:
    """Painting leaves them as they are, so that the map holds still under the brush."""
    bounds = dict(zip(data.original.axes, data.bounds, strict=True))
    across, up = (span_of(np.array(bounds.get(name, data.table.columns[name]))) for name in names)
    return across, up


def _survey(document: Document, names: tuple[str, str]) -> Plane:
    assert document.data is not None
    network = document.network
    cost = network.weight_count + 20 * sum(network.sizes)
    side = int(np.clip(np.sqrt(_WORK / cost), _COARSEST, _FINEST))
    x_range, y_range = plane_ranges(document.data, names)
    centres = (np.arange(side) + 0.5) / side
    x, y = np.meshgrid(
        np.interp(centres, (0, 1), x_range), np.interp(centres, (0, 1), y_range)[::-1]
    )
    inputs = encoding_in_use(document).encode_inputs({names[0]: x.ravel(), names[1]: y.ravel()})
    activations = tuple(a.reshape(side, side, -1) for a in trace(network, inputs).a)
    return Plane(names, x_range, y_range, activations)


def span_of(values: Array) -> Span:
    """A range that holds the values with a margin. It is never empty, and never overflows."""
    values = values[np.abs(values) < _FARTHEST]
    low, high = (float(values.min()), float(values.max())) if len(values) else (-1, 1)
    size = max(1.0, abs(high))
    margin = _MARGIN * (high - low) if high - low > 1e-9 * size else size
    return low - margin, high + margin
