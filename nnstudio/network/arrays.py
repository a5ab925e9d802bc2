"""Array types, and the few array operations that the whole package shares."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from nnstudio.errors import StudioError

Array = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Cells = tuple[int | slice, int | slice]  # picks from a matrix
Seed: TypeAlias = "int | np.random.Generator | None"  # quoted, or it would import numpy.random

_LARGEST_FILLED = 1 << 17  # cells; a larger array is not worth keeping


def as_floats(values: ArrayLike, what: str) -> Array:
    """A number, a row or a matrix that a user gave. A refusal begins with `what`."""
    with suppress(TypeError, ValueError, OverflowError):
        array = np.asarray(values, np.float64)
        if array.ndim <= 2:
            return array
    raise StudioError(f"{what} must be rows of numbers, all of one length.")


def safe_mean(values: Array) -> float:
    """A mean that cannot overflow, and is exact if the values are all the same."""
    return float(np.clip(np.sum(values / values.size), values.min(), values.max()))


def read_only(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """An array that nobody can change. One that is already so is shared, not copied."""
    if isinstance(values, np.ndarray) and values.dtype == dtype and not values.flags.writeable:
        return values
    array = np.array(values, dtype=dtype, order="C")
    array.flags.writeable = False
    return array


def filled(value: float, like: Array) -> Array:
    """`value` in an array shaped `like` another, which NumPy combines faster than a bare number."""
    return _filled(value, like.shape if like.size <= _LARGEST_FILLED else (), like.dtype)


def row_sums(values: Array) -> Array:
    """Shaped (rows, 1). As a matrix product, short rows add up many times faster than by `sum`."""
    sums: Array = values.dot(_filled(1, (values.shape[-1], 1), values.dtype))
    return sums


@lru_cache(maxsize=64)
def _filled(value: float, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    return read_only(np.full(shape, value), dtype)
