"""A document kept as its difference from a neighbouring one, and restored bit for bit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnstudio.document.document import Document
from nnstudio.network.arrays import Indices
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.training.snapshots import Moment

Matrix = NDArray[Any]
Held = Matrix | Moment  # what takes memory worth counting


@dataclass(frozen=True, slots=True)
class _Patch:
    """The cells, counted row by row, in which a matrix differs from its base."""

    cells: Indices
    values: Matrix


_Kept = Matrix | _Patch | None  # whole, patched, or the same as its base


@dataclass(frozen=True, slots=True)
class _PatchedConnection:
    ends: tuple[int, int]
    base: int  # which of the base network's connections
    matrices: tuple[_Kept, ...]


class Difference:
    """Holds nothing that `base` has in its matrices, so those can be freed in their turn."""

    def __init__(self, document: Document, base: Document) -> None:
        network = document.network
        self._rest = replace(document, network=Network())
        self._layers: tuple[Layer, ...] | None = None  # None: the network is the base's own
        self._connections: list[Connection | _PatchedConnection] = []
        if network is not base.network:
            self._layers = network.layers
            self._connections = list(_patched_connections(network, base.network))

    def restore(self, base: Document) -> Document:
        if self._layers is None:
            return replace(self._rest, network=base.network)
        connections = (_restored_connection(each, base.network) for each in self._connections)
        return replace(self._rest, network=Network(self._layers, tuple(connections)))

    def arrays(self) -> Iterator[Held]:
        """Every array that this keeps alive."""
        yield from arrays_of(self._rest)
        yield from (layer.bias for layer in self._layers or () if layer.bias is not None)
        for each in self._connections:
            for kept in _matrices(each) if isinstance(each, Connection) else each.matrices:
                if isinstance(kept, _Patch):
                    yield from (kept.cells, kept.values)
                elif kept is not None:
                    yield kept


def arrays_of(document: Document) -> Iterator[Held]:
    networks = [document.network]
    if document.progress:
        networks.append(document.progress.start)
        yield document.progress.curve
        yield from (run.curve for run in document.progress.runs)
        yield from document.progress.snapshots.moments
        for run in document.progress.all_runs:
            if run.ending:
                networks.append(run.ending.start)
                yield run.ending.moment
    for network in networks:
        yield from (layer.bias for layer in network.layers if layer.bias is not None)
        for connection in network.connections:
            yield from _matrices(connection)


def _matrices(connection: Connection) -> tuple[Matrix, Matrix, Matrix]:
    return connection.weights, connection.present, connection.frozen


def _identity(network: Network, connection: Connection) -> tuple[object, ...]:
    """What pairs a connection with its version in another network, wherever its layers are."""
    return *(network.layers[at].key for at in connection.ends), connection.weights.shape


def _patched_connections(
    network: Network, base: Network
) -> Iterator[Connection | _PatchedConnection]:
    places = {_identity(base, each): at for at, each in enumerate(base.connections)}
    for connection in network.connections:
        at = places.get(_identity(network, connection))
        if at is None:
            yield connection
        else:
            kept = map(_kept, _matrices(connection), _matrices(base.connections[at]))
            yield _PatchedConnection(connection.ends, at, tuple(kept))


def _restored_connection(kept: Connection | _PatchedConnection, base: Network) -> Connection:
    if isinstance(kept, Connection):
        return kept
    other = base.connections[kept.base]
    if kept.ends == other.ends and all(matrix is None for matrix in kept.matrices):
        return other
    return Connection(*kept.ends, *map(_restored, kept.matrices, _matrices(other)))


def _kept(matrix: Matrix, base: Matrix) -> _Kept:
    if matrix is base:
        return None
    bits = f"u{matrix.itemsize}"  # as numbers, −0.0 and 0.0 would be equal
    differs = matrix.view(bits) != base.view(bits)
    count = np.count_nonzero(differs)
    if count * (np.dtype(np.intp).itemsize + matrix.itemsize) > matrix.nbytes / 2:
        return matrix
    return _Patch(np.flatnonzero(differs), matrix[differs]) if count else None


def _restored(kept: _Kept, base: Matrix) -> Matrix:
    if not isinstance(kept, _Patch):
        return base if kept is None else kept
    matrix = base.copy()
    matrix.put(kept.cells, kept.values)
    matrix.flags.writeable = False
    return matrix
