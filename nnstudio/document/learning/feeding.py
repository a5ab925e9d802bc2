"""Whether a document's data fits its network, and how the rows reach it."""

from dataclasses import replace

import numpy as np
from numpy.typing import DTypeLike

from nnstudio.data.encoding import Encoding
from nnstudio.data.fitting import plain_encoding, suits
from nnstudio.data.source import DataSource
from nnstudio.data.values import Cell
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices
from nnstudio.numerals import count_of, listed
from nnstudio.training.job import Samples

_CELLS_TAKEN_AT_ONCE = 2**20


def misfit(document: Document) -> str | None:
    """Why the input and output layers cannot take the document's data, if they cannot."""
    data, sizes = data_of(document), document.network.sizes
    if not data.is_loaded:
        return data.problem
    if len(sizes) > 1 and document.encoding and suits(document.encoding, data.table):
        return None
    if data.own and document.encoding and (unknown := _unknown_classes(document.encoding, data)):
        return f"{data.title} has classes that the network has no output for: {listed(unknown)}."
    needed = plain_encoding(data.table, sizes[-1] if sizes else 0)
    inputs, outputs = len(needed.inputs), len(needed.outputs)
    needs = f"{data.title} needs {count_of(inputs, 'input')} and {count_of(outputs, 'output')}"
    if len(sizes) < 2:
        return f"{needs}, but the network has {count_of(len(sizes), 'layer')}."
    if (sizes[0], sizes[-1]) != (inputs, outputs):
        has = f"{count_of(sizes[0], 'input')} and {count_of(sizes[-1], 'output')}"
        return f"{needs}, but the network has {has}."
    if document.encoding:
        return f"The network's inputs and outputs stand for other columns than {data.title} has."
    return None


def encoding_in_use(document: Document) -> Encoding:
    """How the data's rows reach the network. Without an encoding, nothing is scaled."""
    if problem := misfit(document):
        raise StudioError(problem)
    return document.encoding or plain_encoding(data_of(document).table, document.network.sizes[-1])


def case_of(document: Document, row: int) -> tuple[Cell, ...]:
    """One row of the data as an input."""
    encoding = encoding_in_use(document)
    values = encoding.known_case(data_of(document).table.row(row, encoding.input_columns))
    return case_from(document, values)


def case_from(document: Document, values: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The input columns' values as an input: without an encoding, a number for each neuron."""
    if document.encoding:
        return values
    return tuple(encoding_in_use(document).encode_cases([values])[0].tolist())


def with_sample(document: Document, row: int) -> Document:
    """Make one row of the data the current input. A target that is set follows it."""
    case = case_of(document, row)
    target = document.target
    if target:
        target = tuple(samples_of(document, np.array([row])).targets[0].tolist())
    if (case, target) == (document.case, document.target):
        return document
    document.trace([case])  # refuses a row whose encoding overflows
    return replace(document, case=case, target=target)


def samples_of(document: Document, rows: Indices, dtype: DTypeLike = float) -> Samples:
    """Encoded rows. They are taken a block at a time, so that a large table is copied once."""
    encoding, table = encoding_in_use(document), data_of(document).table
    inputs = np.empty((len(rows), len(encoding.inputs)), dtype)
    targets = np.empty((len(rows), len(encoding.outputs)), dtype)
    step = max(1, _CELLS_TAKEN_AT_ONCE // len(table.columns))
    for start in range(0, len(rows), step):
        block = slice(start, start + step)
        columns = table.take(rows[block])
        inputs[block] = encoding.encode_inputs(columns, dtype)
        targets[block] = encoding.encode_targets(columns, dtype)
    return Samples(inputs, targets)


def data_of(document: Document) -> DataSource:
    if document.data is None:
        raise StudioError("There is no data to train on. Choose a data set first.")
    return document.data


def plain_names(document: Document) -> tuple[list[str], list[str]]:
    """A different column name for each input neuron, and for each output neuron."""
    sizes, taken = document.network.sizes, set()

    def name_of(layer: int, index: int) -> str:
        name = document.names.neuron(layer, index)
        while name in taken:
            name += "′"
        taken.add(name)
        return name

    inputs, outputs = ([name_of(at, i) for i in range(sizes[at])] for at in (0, len(sizes) - 1))
    return inputs, outputs


def _unknown_classes(encoding: Encoding, data: DataSource) -> list[str]:
    name = data.table.class_column
    if not (encoding.classes and name and name in encoding.output_kinds):
        return []
    return [each for each in data.table.categories[name] if each not in encoding.classes]
