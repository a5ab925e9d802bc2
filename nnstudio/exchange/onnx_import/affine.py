"""A tensor as a formula: a weighted sum of layers' activations, plus an offset.

Whatever its shape, a tensor is read in row-major order as `rows` rows of `width` numbers.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import.graph import Shape, Tensor
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.limits import MAX_LAYERS, check_layer_size

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Source:
    """A layer in the making. The input layer has no `z`."""

    place: int
    size: int
    z: "Affine | None" = None
    activation: str = "linear"
    alpha: float | None = None


@dataclass(frozen=True, eq=False)
class Term:
    """Number j is `scale[j] * (source @ matrix)[columns[j]]`, or 0 where that column is ABSENT.

    Without a matrix, the columns are the source's own neurons.
    """

    source: Source
    matrix: Array | None
    columns: Indices
    scale: Array


@dataclass(frozen=True, eq=False)
class Scaling:
    """`base * scale + shift`."""

    base: "Affine"
    scale: Array
    shift: Array


@dataclass(frozen=True, eq=False)
class Affine:
    shape: Shape
    terms: tuple[Term, ...]
    offset: Array | None = None
    scaling: Scaling | None = None  # the same value, seen as a change of units

    @classmethod
    def of(cls, source: Source, shape: Shape, columns: Indices | None = None) -> "Affine":
        columns = np.arange(source.size) if columns is None else columns
        return cls(shape, (Term(source, None, columns, np.ones(len(columns))),))

    @property
    def width(self) -> int:
        return len(self.terms[0].columns)

    @property
    def rows(self) -> int:
        return math.prod(self.shape) // self.width

    @property
    def weighted(self) -> bool:
        return any(term.matrix is not None for term in self.terms)

    @property
    def shift(self) -> Array:
        return np.zeros(self.width) if self.offset is None else self.offset

    @property
    def lone_term(self) -> Term | None:
        """The only term, if each number is one neuron's activation, scaled and shifted."""
        term = self.terms[0]
        lone = len(self.terms) == 1 and term.matrix is None and ABSENT not in term.columns
        return term if lone else None

    @property
    def as_scaling(self) -> Scaling:
        return self.scaling or Scaling(self, np.ones(self.width), np.zeros(self.width))

    def times(self, factor: Array) -> "Affine":
        terms = tuple(replace(term, scale=term.scale * factor) for term in self.terms)
        offset = None if self.offset is None else self.offset * factor
        old = self.as_scaling
        scaling = Scaling(old.base, old.scale * factor, old.shift * factor)
        return Affine(self.shape, terms, offset, scaling)

    def plus(self, amount: Array) -> "Affine":
        old = self.as_scaling
        is_bias = self.weighted and self.offset is None and self.scaling is None
        scaling = None if is_bias else replace(old, shift=old.shift + amount)
        return Affine(self.shape, self.terms, self.shift + amount, scaling)

    def picked(self, places: Indices, shape: Shape) -> "Affine":
        """Number j of the result is our number `places[j]`, or 0 where that is ABSENT."""
        if np.array_equal(places, np.arange(self.width)):
            return replace(self, shape=shape)
        check_layer_size(len(places))

        def pick(values: Tensor, absent: int = 0) -> Tensor:
            return np.where(places == ABSENT, absent, values[places])

        terms = tuple(
            replace(term, columns=pick(term.columns, ABSENT), scale=pick(term.scale))
            for term in self.terms
        )
        return Affine(shape, terms, None if self.offset is None else pick(self.offset))

    def through(self, weights: Array, shape: Shape) -> "Affine":
        """The product with a matrix, for a value that is not yet `weighted`."""
        width = weights.shape[1]
        matrices = {term.source: np.zeros((term.source.size, width)) for term in self.terms}
        for term in self.terms:
            used = term.columns != ABSENT
            rows = term.scale[used, None] * weights[used]
            np.add.at(matrices[term.source], term.columns[used], rows)
        columns, scale = np.arange(width), np.ones(width)
        terms = tuple(Term(source, matrix, columns, scale) for source, matrix in matrices.items())
        return Affine(shape, terms, None if self.offset is None else self.offset @ weights)

    def check_whole_rows(self, axis: int, flattens: bool = False) -> None:
        """Refuse an operator along `axis`, or along all axes from it on, unless that is a row."""
        span = math.prod(self.shape[axis:]) if flattens else self.shape[axis]
        if span != self.width or math.prod(self.shape[:axis]) != self.rows:
            raise StudioError("it does not run across one whole layer. Check its axis.")

    def per_row(self, constant: Tensor) -> Array:
        """The numbers of `constant` that meet one of our rows."""
        shape = np.broadcast_shapes(self.shape, constant.shape)
        if math.prod(shape) != math.prod(self.shape):
            raise StudioError("it spreads a layer's values over a larger tensor.")
        table = np.broadcast_to(finite(constant), shape).reshape(self.rows, self.width)
        if (table != table[0]).any():
            raise StudioError("it treats the rows of a batch differently.")
        row: Array = table[0]
        return row


def total(values: Iterable[Affine]) -> Affine:
    """The sum of values of one shape."""
    parts = list(values)
    terms: list[Term] = []
    for term in (term for part in parts for term in part.terms):
        at = next((at for at, other in enumerate(terms) if _can_merge(term, other)), None)
        if at is not None:
            columns = np.maximum(term.columns, terms[at].columns)
            terms[at] = replace(term, columns=columns, scale=term.scale + terms[at].scale)
        elif len(terms) < MAX_LAYERS:
            terms.append(term)
        else:
            raise StudioError(f"it sums more than {MAX_LAYERS} tensors.")
    offsets = [part.offset for part in parts if part.offset is not None]
    return Affine(parts[0].shape, tuple(terms), np.sum(offsets, axis=0) if offsets else None)


def finite(constant: Tensor) -> Array:
    numbers: Array = np.asarray(constant, float)
    if not np.isfinite(numbers).all():
        raise StudioError("one of its weights is not a finite number.")
    return numbers


def _can_merge(one: Term, other: Term) -> bool:
    if one.source is not other.source or one.matrix is not other.matrix:
        return False
    agree = (one.columns == other.columns) | (np.minimum(one.columns, other.columns) == ABSENT)
    return bool(agree.all())
