"""What becomes of the encoding when the table under it is edited.

An untrained network follows its table. A trained one keeps its encoding, and so its predictions,
until the user asks for a new fit. Neither starts to scale numbers that it took as they were.
"""

from dataclasses import dataclass, replace

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import OneHot
from nnstudio.data.fitting import MOST_NEURONS_A_COLUMN, fit_encoding
from nnstudio.data.source import DataSource
from nnstudio.data.table import Table
from nnstudio.document.document import Document
from nnstudio.document.learning import feeding, fitting, jobs
from nnstudio.numerals import listed

_MOST_NAMED = 3


@dataclass(frozen=True)
class Advice:
    """What in the table does not reach the network as the user would expect."""

    text: str = ""
    can_refit: bool = False


def with_table(document: Document, data: DataSource) -> Document:
    """Take an edited version of the document's data."""
    edited, old = fitting.with_data(document, data), document.encoding
    if old is None or edited is document:
        return edited
    if jobs.progress_of(document).epoch:
        return replace(edited, progress=document.progress)  # which marks it as trained
    # An encoding that did not come from these rows belongs to weights trained elsewhere.
    if _fitting(document) != old or (new := _fitting(edited)) in (None, old):
        return edited
    is_same_task = (new.input_kinds, new.output_kinds) == (old.input_kinds, old.output_kinds)
    return fitting.with_encoding(edited, new, data.seed) if is_same_task else edited


def refit(document: Document) -> Document:
    """Fit the network to the table as it is now. Each neuron that stays keeps its weights."""
    old, new = document.encoding, _fitting(document)
    if new and new == old:
        return document
    if old and new and new.output_kinds == old.output_kinds:
        return fitting.with_encoding(document, new, 0)
    fitted = fitting.fit_to_data(document)
    return replace(fitted, progress=None) if old else fitted  # the curve was of another target


def advice(document: Document) -> Advice:
    """A large table takes a while, so any thread may ask."""
    data, old = document.data, document.encoding
    if data is None or data.problem or not len(data.table) or not document.network.layers:
        return Advice()
    if problem := feeding.misfit(document):
        scales = old is None and data.table.needs_scaling
        text = f"{problem} Fitting also scales the numbers." if scales else problem
        return Advice(text, can_refit=bool(fitting.proposed_encoding(document).inputs))
    if old is None or (new := _fitting(document)) is None:
        return Advice()
    if unused := [name for name in new.input_columns if name not in old.input_kinds]:
        return Advice(f"The network has no input for {_named(unused)}.", can_refit=True)
    wired = _wired(old)
    if unwired := [each for each in _input_categories(data.table) if each not in wired]:
        text = f"The network has no input for {_categories(unwired)}, and sees a gap there."
        offered = _wired(new)
        if left := [each for each in unwired if each not in offered]:
            text += f" {_why_unwired(data, *left[0])}"
        return Advice(text, can_refit=new != old)
    if new != old:
        text = "The table has changed; the network keeps the encoding that it had."
        return Advice(text, can_refit=True)
    return Advice()


def _fitting(document: Document) -> Encoding | None:
    """The encoding for the present rows, scaled only if the document's is."""
    data, old = document.data, document.encoding
    if old is None or data is None or data.problem or not len(data.table):
        return None
    scales = old.scales_numbers if old.has_numbers else None
    new = fit_encoding(data.table, data.split.train, len(old.outputs), scales=scales)
    return new if new.inputs else None


def _wired(encoding: Encoding) -> set[tuple[str, str]]:
    ones = (each for each in encoding.inputs if isinstance(each, OneHot))
    return {(each.column, each.category) for each in ones}


def _why_unwired(data: DataSource, name: str, category: str) -> str:
    if (data.table.columns[name][data.split.train] == category).any():
        return f"Only a column's {MOST_NEURONS_A_COLUMN} commonest categories get one."
    return f"No training row has “{category[:40]}”."


def _input_categories(table: Table) -> list[tuple[str, str]]:
    return [(name, each) for name in table.inputs for each in table.categories.get(name, ())]


def _categories(pairs: list[tuple[str, str]]) -> str:
    return _named([f"“{each[:40]}” in {name}" for name, each in pairs[: _MOST_NAMED + 1]])


def _named(names: list[str]) -> str:
    return listed(names, _MOST_NAMED)
