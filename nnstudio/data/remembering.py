"""Work on a column, done once for all the edited tables that share the column."""

import hashlib
import weakref
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from nnstudio.network.arrays import Indices

_Result = TypeVar("_Result")


class ChosenRows:
    """Row numbers in a form that is quick to compare."""

    def __init__(self, indices: Indices) -> None:
        self.indices, self.key = indices, hashlib.blake2b(indices.tobytes()).digest()


class Remembered(Generic[_Result]):
    """A function of some rows of a column. Its last result is kept while the column lives."""

    def __init__(self, function: Callable[[NDArray[Any]], _Result]) -> None:
        self._function = function
        self._results: dict[int, tuple[bytes, _Result]] = {}

    def __call__(self, values: NDArray[Any], rows: ChosenRows) -> _Result:
        known = self._results.get(id(values))
        if known is None:
            weakref.finalize(values, self._results.pop, id(values), None)
        elif known[0] == rows.key:
            return known[1]
        result = self._function(values[rows.indices])
        self._results[id(values)] = rows.key, result
        return result
