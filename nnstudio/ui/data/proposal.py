"""What importing a table would do to the document, and that in words."""

from dataclasses import dataclass, replace

from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning import fitting
from nnstudio.errors import StudioError
from nnstudio.numerals import count_of

_NAMES_LISTED = 3
_HIDDEN_SIZES = (8, 16, 32, 64)


@dataclass(frozen=True, eq=False)
class Proposal:
    data: DataSource
    fresh: Document | None  # a new network, or None to fit the current one
    summary: str

    @property
    def is_new(self) -> bool:
        return self.fresh is not None

    def applied_to(self, current: Document) -> Document:
        """Fitting starts from the weights of the moment, which training may have moved on."""
        return _fitted(current, self.data)


def propose(current: Document, data: DataSource, rows_read: int, *, is_new: bool) -> Proposal:
    if data.problem:
        raise StudioError(data.problem)
    if is_new:
        document = replace(
            fitting.network_for(data, [_hidden_size(data)]),
            title=data.title,
            decimals=current.decimals,
            notation=current.notation,
        )
    else:
        document = _fitted(current, data)
    shape = " → ".join(f"{size:,}" for size in document.network.sizes)
    rows = _rows(document.data or data, rows_read)
    summary = f"{_task(data)} with a network of {shape}. {rows}"
    return Proposal(data, document if is_new else None, summary)


def _hidden_size(data: DataSource) -> int:
    """Few enough to read for a small table; more where they would be a bottleneck."""
    table = data.table
    outputs = table.categories[table.class_column] if table.class_column else table.targets
    wanted = max(len(table.inputs) // 2, 2 * len(outputs))
    return next((size for size in _HIDDEN_SIZES if size >= wanted), _HIDDEN_SIZES[-1])


def _fitted(current: Document, data: DataSource) -> Document:
    if current.data and current.data.own:
        data = current.data.changed(own=data.own)  # with its test share and seed
    return fitting.fit_to_data(fitting.with_data(current, data))


def _task(data: DataSource) -> str:
    table = data.table
    inputs = count_of(len(table.inputs), "column")
    if name := table.class_column:
        classes = count_of(len(table.categories[name]), "class", "classes")
        return f"Classify “{name}” ({classes}) from {inputs}"
    if len(table.targets) > _NAMES_LISTED:
        return f"Predict {len(table.targets):,} numbers from {inputs}"
    return f"Predict {', '.join(f'“{name}”' for name in table.targets)} from {inputs}"


def _rows(data: DataSource, rows_read: int) -> str:
    split, aside = data.split, rows_read - len(data.table)
    text = f"{count_of(len(split.train), 'row')} to train on"
    if len(split.test):
        text += f", {len(split.test):,} to test"
    return f"{text}; {aside:,} without a target set aside." if aside else f"{text}."
