"""What a network says for each row of a table, in the data's own units."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from nnstudio.data.cell_texts import rows_in
from nnstudio.data.encoding import class_scores
from nnstudio.data.features import Scaled
from nnstudio.data.sheet import Column, ColumnKind, ReadOptions, Report
from nnstudio.document.document import Document
from nnstudio.document.evaluation.cases import Cases, read_cases
from nnstudio.document.overwriting import (
    check_not_over,
    check_not_over_table,
    check_replaces_own_kind,
)
from nnstudio.document.spreadsheet import csv_bytes
from nnstudio.files import write_atomically
from nnstudio.network.arrays import Array, Indices, Mask
from nnstudio.network.model import Network
from nnstudio.network.trace import predict
from nnstudio.numerals import count_of

_CELLS_AT_ONCE = 50_000
_EXPORT_HEADING = rb'\A\xef\xbb\xbf(set,)?(error,)?("?actual.*,)?"?predicted\b'
_NUMBER, _CATEGORY = ColumnKind.NUMBER, ColumnKind.CATEGORY


@dataclass(frozen=True, eq=False)
class Predictions:
    cases: Cases
    outputs: Array  # a row for each case

    @classmethod
    def of(cls, network: Network, cases: Cases) -> "Predictions":
        return cls(cases, cases.encoding.decode_finite(predict(network, cases.inputs)))

    @cached_property
    def labels(self) -> list[str] | None:
        """The class picked for each row, if this is a classifier."""
        return self.cases.encoding.labels_of(self.outputs)

    @cached_property
    def results(self) -> tuple[Column, ...]:
        """Actual, predicted, confidence, error and unseen categories, as far as each applies."""
        found = self._amounts() if self.labels is None else self._classes()
        return (*self.cases.uses, *found, *filter(None, [self.cases.unseen]))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The results, then the table's other columns. No two have the same name."""
        columns = {each.name: each for each in self.results}
        for column in self.cases.given:
            name = column.name
            while name in columns:
                name += " (given)"
            columns[name] = replace(column, name=name)
        return tuple(columns.values())

    @cached_property
    def is_wrong(self) -> Mask:
        """The rows taken for another class than their own."""
        if self.labels is None or (actual := self._actual_class) is None:
            return np.zeros(len(self.outputs), bool)
        wrong: Mask = ~actual.missing & (actual.values != np.array(self.labels, object))
        return wrong

    @cached_property
    def has_unseen(self) -> Mask:
        """The rows in which an unseen category was taken for a gap."""
        unseen = self.cases.unseen
        return ~unseen.missing if unseen else np.zeros(len(self.outputs), bool)

    @property
    def summary(self) -> str:
        facts = [self.cases.title, count_of(len(self.outputs), "row")]
        if self.labels is not None and self._actual_class:
            facts.append(f"{self.is_wrong.sum():,} wrong")
        return " · ".join(facts)

    def order(self, name: str, *, descending: bool = False) -> Indices:
        """The rows, sorted by one column with its gaps last. Errors go by size, not sign."""
        column = next((each for each in self.columns if each.name == name), None)
        if column is None:
            return np.arange(len(self.outputs))
        if column.kind is _NUMBER:
            is_error = column in self.results and name.startswith("error")
            keys = np.abs(column.values) if is_error else column.values
        else:
            keys = np.unique(column.values, return_inverse=True)[1]
        return np.lexsort((-keys if descending else keys, column.missing))

    @property
    def _actual_class(self) -> Column | None:
        return self.cases.actual.get(self.cases.encoding.outputs[0].column)

    def _classes(self) -> Iterator[Column]:
        """Confidence is the picked class's score; error is 1 − the actual class's score."""
        scores = class_scores(self.outputs)
        if actual := self._actual_class:
            yield replace(actual, name="actual")
        yield Column("predicted", _CATEGORY, np.array(self.labels, object))
        yield Column("confidence", _NUMBER, scores.max(axis=1))
        if actual:
            error = np.where(actual.missing, np.nan, 1.0)
            for name, score in zip(self.cases.encoding.classes, scores.T, strict=True):
                error -= score * (actual.values == name)
            yield Column("error", _NUMBER, error)

    def _amounts(self) -> Iterator[Column]:
        """Error is predicted − actual. Several targets are led by their mean absolute error."""
        features = self.cases.encoding.outputs
        columns, errors = [], []
        for feature, predicted in zip(features, self.outputs.T, strict=True):
            suffix = f" {feature.label}" if len(features) > 1 else ""
            columns.append(Column(f"predicted{suffix}", _NUMBER, predicted))
            if isinstance(feature, Scaled) and (actual := self.cases.actual.get(feature.column)):
                errors.append(predicted - actual.values)
                columns.insert(-1, replace(actual, name=f"actual{suffix}"))
                columns.append(Column(f"error{suffix}", _NUMBER, errors[-1]))
        if len(errors) > 1:
            yield Column("error", _NUMBER, np.abs(errors).mean(axis=0))
        yield from columns


def predict_table(
    document: Document,
    path: str | os.PathLike[str],
    options: ReadOptions | None = None,
    *,
    unseen_as_gaps: bool = False,
) -> Predictions:
    """A prediction for each row of a table file, whose columns are matched by name.

    A category that the network was not trained with is refused, unless `unseen_as_gaps`.
    """
    reading = options or ReadOptions()
    cases = read_cases(document, Path(path), reading, unseen_as_gaps=unseen_as_gaps)
    return Predictions.of(document.network, cases)


def export_predictions(
    made: Predictions,
    path: str | os.PathLike[str],
    report: Report | None = None,
    *,
    spare_others: bool = False,
) -> None:
    """Write a CSV file with a line for each row, in the table's order.

    With `spare_others`, the only file that is replaced is an earlier export.
    """
    if (table := made.cases.path) and made.cases.uses:
        check_not_over_table(Path(path), [table])
    elif table:
        check_not_over(Path(path), table, "the table being predicted on")
    columns, length = made.columns, len(made.outputs)
    heading = [[each.name for each in columns]]
    if spare_others:
        check_replaces_own_kind(Path(path), _EXPORT_HEADING, "an export of predictions")

    def lines() -> Iterator[Iterable[float | str]]:
        step = max(_CELLS_AT_ONCE // len(columns), 1)
        for start in range(0, length, step):
            if report:
                report(start / length)
            yield from rows_in(columns, slice(start, start + step))

    write_atomically(path, csv_bytes(chain(heading, lines())))
