"""Making an encoding for a table, and checking that one suits it."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Feature, OneHot, Scaled
from nnstudio.data.remembering import ChosenRows, Remembered
from nnstudio.data.sheet import ColumnKind
from nnstudio.data.table import Table, in_order
from nnstudio.data.values import GAP, days_of
from nnstudio.network.arrays import Array, Indices

MOST_NEURONS_A_COLUMN = 50  # the commonest categories get one each
_MOST_KNOWN_CATEGORIES = 1000


def fit_encoding(
    table: Table, train_rows: Indices, output_count: int = 0, *, scales: bool | None = None
) -> Encoding:
    """Standardise numbers by the training rows alone, and give each category a neuron.

    Pixels are all divided by the brightest, so that they stay a picture.
    Two classes share one output, unless `output_count` asks for two.
    `scales` overrules the table's `needs_scaling`.
    """
    scales = table.needs_scaling if scales is None else scales
    return _encoding(table, ChosenRows(train_rows), output_count, scales=scales)


@lru_cache(maxsize=2)
def plain_encoding(table: Table, output_count: int = 0) -> Encoding:
    """How a network without an encoding reads a table: every number as it is."""
    return _encoding(table, ChosenRows(np.arange(len(table))), output_count, scales=False)


def suits(encoding: Encoding, table: Table) -> bool:
    """Whether the table has all that the encoding reads, and each class has its output."""
    has_inputs = encoding.input_kinds.items() <= table.input_kinds.items()
    if not (has_inputs and encoding.output_kinds.items() <= table.target_kinds.items()):
        return False
    if table.class_column is None:
        return True
    known = set(table.categories[table.class_column])
    if table.is_own:
        return known <= set(encoding.classes)
    named = {feature.label for feature in encoding.outputs}
    return named == known or (len(encoding.outputs) == 1 and named < known)


def _encoding(table: Table, rows: ChosenRows, output_count: int, *, scales: bool) -> Encoding:
    categories: dict[str, tuple[str, ...]] = {}
    brightest = None
    if table.picture and scales:
        brightest = max(_brightest(table.columns[name], rows) for name in table.inputs)

    def features(name: str) -> Iterator[Feature]:
        values, kind = table.columns[name], table.kinds[name]
        if kind is ColumnKind.DATE:
            yield from _date_features(name, days_of(values[rows.indices]))
        elif kind is ColumnKind.CATEGORY and name == table.class_column:
            categories[name] = table.categories[name]  # the split trains on every class
            yield from (OneHot(name, each) for each in categories[name])
        elif kind is ColumnKind.CATEGORY:
            common = _commonest(values, rows)
            categories[name] = in_order(set(common))
            yield from (OneHot(name, each) for each in in_order({*common[:MOST_NEURONS_A_COLUMN]}))
        elif not scales:
            yield Scaled(name)
        elif brightest is not None and name in table.input_kinds:
            yield Scaled(name, scale=brightest or 1.0)
        else:
            yield Scaled(name, *_scaling(values, rows))

    inputs = (*(each for name in table.inputs for each in features(name)), *table.derived)
    outputs = tuple(each for name in table.targets for each in features(name))
    if table.class_column and len(outputs) == 2 and output_count != 2:
        outputs = outputs[1:]
    in_table_order = {name: categories[name] for name in table.columns if categories.get(name)}
    return Encoding(inputs, outputs, in_table_order, table.picture)


@Remembered
def _brightest(values: Array) -> float:
    return float(np.nanmax(values, initial=0))


@Remembered
def _scaling(values: Array) -> tuple[float, float]:
    return _mean_and_scale(values)


@Remembered
def _commonest(values: NDArray[Any]) -> list[str]:
    counts = Counter(values.tolist())
    del counts[GAP]
    return [each for each, _ in counts.most_common(_MOST_KNOWN_CATEGORIES)]


def _date_features(name: str, days: Array) -> Iterator[Dated]:
    """The trend, and each cycle that the dates go round and are fine enough to show."""
    mean, scale = _mean_and_scale(days)
    yield Dated(name, mean=mean, scale=scale)
    distinct = np.unique(days[~np.isnan(days)])
    if len(distinct) > 1:
        span, step = np.ptp(distinct), np.diff(distinct).min()
        for sine in (Dated(name, "year"), Dated(name, "week"), Dated(name, "day")):
            if sine.period and step < sine.period / 2 < span:
                yield from (sine, Dated(name, sine.cycle, cosine=True))


def _mean_and_scale(values: Array) -> tuple[float, float]:
    known = values[~np.isnan(values)]
    if not len(known):
        return 0.0, 1.0
    if known.min() == known.max():  # or rounding in the mean would pass for a spread
        return float(known[0]), 1.0
    unit = 2.0 ** (int(np.frexp(abs(known).max())[1]) - 1)  # so that no square overflows
    known = known / unit
    return _short(known.mean() * unit), _short(known.std() * unit) or 1.0


def _short(value: float) -> float:
    """Drop the floating-point noise of a sum, so that a mean of 5.8 is saved as 5.8."""
    return float(f"{value:.12g}")
