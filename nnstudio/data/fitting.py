"""Making an encoding for a table, and checking that one suits it."""

from collections.abc import Iterator

from nnstudio.data.encoding import Encoding, Feature, OneHot, Scaled
from nnstudio.data.table import Table
from nnstudio.network.arrays import Indices


def fit_encoding(table: Table, train_rows: Indices, output_count: int = 0) -> Encoding:
    """Standardise numbers by the training rows alone, and give each category a neuron.

    Pixels are all divided by the brightest, so that they stay a picture.
    Two classes share one output, unless `output_count` asks for two.
    """
    return _encoding(table, train_rows if table.needs_scaling else None, output_count)


def plain_encoding(table: Table, output_count: int = 0) -> Encoding:
    """How a network without an encoding reads a table: every number as it is."""
    return _encoding(table, None, output_count)


def suits(encoding: Encoding, table: Table) -> bool:
    """Whether the table has all that the encoding reads, and each class has its output."""
    for features, names in ((encoding.inputs, table.inputs), (encoding.outputs, table.targets)):
        for feature in features:
            for name in feature.columns:
                if name not in names or (name in table.categories) != isinstance(feature, OneHot):
                    return False
    if table.class_column is None:
        return True
    known = set(table.categories[table.class_column])
    named = {feature.label for feature in encoding.outputs}
    return named == known or (len(encoding.outputs) == 1 and named < known)


def _encoding(table: Table, scale_by: Indices | None, output_count: int) -> Encoding:
    brightest = None
    if table.picture and scale_by is not None:
        brightest = max(float(table.columns[name][scale_by].max()) for name in table.inputs)

    def features(names: tuple[str, ...]) -> Iterator[Feature]:
        for name in names:
            if name in table.categories:
                yield from (OneHot(name, each) for each in table.categories[name])
            elif scale_by is None:
                yield Scaled(name)
            elif brightest is not None and name in table.inputs:
                yield Scaled(name, scale=brightest or 1.0)
            else:
                values = table.columns[name][scale_by]
                yield Scaled(name, _short(values.mean()), _short(values.std()) or 1.0)

    outputs = tuple(features(table.targets))
    if table.class_column and len(outputs) == 2 and output_count != 2:
        outputs = outputs[1:]
    inputs = (*features(table.inputs), *table.derived)
    used = {feature.column for feature in (*inputs, *outputs)}
    categories = {name: values for name, values in table.categories.items() if name in used}
    return Encoding(inputs, outputs, categories, table.picture)


def _short(value: float) -> float:
    """Drop the floating-point noise of a sum, so that a mean of 5.8 is saved as 5.8."""
    return float(f"{value:.12g}")
