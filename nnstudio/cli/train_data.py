"""What `nnstudio train` trains on: a built-in set, a table, or the data in the network's file."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np

from nnstudio.cli.printing import print_note
from nnstudio.data.builtin import DATA_SETS
from nnstudio.data.encoding import Picture
from nnstudio.data.loading import cast_roles, check_task
from nnstudio.data.own import OwnTable
from nnstudio.data.roles import Guess, Role, column_named
from nnstudio.data.sheet import ColumnKind, ReadOptions, Sheet
from nnstudio.data.source import DataSource, habits_of
from nnstudio.data.table_file import TableFile
from nnstudio.document.document import Document
from nnstudio.document.learning import feeding
from nnstudio.errors import StudioError
from nnstudio.numerals import count_of, listed

_MOST_LIKELY_CLASSES = 100  # more whole numbers than these are plainly amounts


@dataclass(frozen=True)
class TableChoices:
    targets: tuple[str, ...]
    leave_out: tuple[str, ...]
    picture: Picture | None
    reading: ReadOptions
    classify: bool | None


def parse_picture(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> Picture | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"([1-9]\d{0,4}) *[xX×] *([1-9]\d{0,4})", text.strip())):
        raise click.BadParameter("Write ROWSxCOLUMNS, such as 28x28.")
    return Picture(int(sides[1]), int(sides[2]))


def table_path(document: Document, data: str | None) -> Path | None:
    """The table file that the run depends on. A built-in set's name wins over a file's."""
    if data is None:
        return document.data.own.path if document.data and document.data.own else None
    if data in DATA_SETS:
        return None
    if not Path(data).exists():
        raise StudioError(
            f"“{data}” is not a built-in data set, and there is no such file. "
            f"The sets are {', '.join(DATA_SETS)}."
        )
    return Path(data)


def source_for(document: Document, data: str | None, choices: TableChoices) -> DataSource:
    if data is not None and (path := table_path(document, data)):
        own = _own_table(document, path, choices)
        return (document.data or DataSource(own=own)).changed(own=own)
    if choices.leave_out or choices.picture or choices.reading != ReadOptions():
        raise click.UsageError(
            "--leave-out, --picture and the options for reading a table go with --data TABLE."
        )
    if data is None:
        source = document.data
    else:
        source = (document.data or DataSource(data)).changed(name=data)
    if source is None:
        raise click.UsageError(
            f"Say what to train on with --data: a table, or one of {', '.join(DATA_SETS)}."
        )
    source.load()
    return source


def check_source(source: DataSource, targets: tuple[str, ...], classify: bool | None) -> None:
    if source.problem:
        raise StudioError(source.problem)
    if source.own:
        wanted = {column_named(source.own.sheet, each) for each in targets}
        subject = "the network"
    else:
        by_number = {str(number): name for number, name in enumerate(source.table.columns, 1)}
        wanted = {by_number.get(each, each) for each in targets}
        subject = f"the built-in {source.title} data"
    if wanted and wanted != set(source.table.targets):
        raise StudioError(
            f"--target {', '.join(targets)}: {subject} predicts {targets_of(source)}."
        )
    if classify is not None and classify != (source.table.class_column is not None):
        option, does = ("--classify", "predicts") if classify else ("--regress", "classifies")
        raise StudioError(
            f"{option}: {subject} {does} {targets_of(source)}. "
            "The task can be chosen for a new network, with --hidden and --data TABLE."
        )


def guessed_task(source: DataSource) -> str:
    """How a target of whole numbers was taken, and how to have it the other way."""
    own, targets = source.own, source.table.targets
    if own is None or own.classify is not None or source.reconstruct or len(targets) != 1:
        return ""
    target = next(each for each in own.sheet.columns if each.name == targets[0])
    if target.kind is not ColumnKind.NUMBER:
        return ""
    values = np.unique(target.values[~target.missing])
    if len(values) > _MOST_LIKELY_CLASSES or (values != values.round()).any():
        return ""
    holds = f"{target.name} holds {count_of(len(values), 'different whole number')}"
    if source.table.class_column:
        return f"{holds}, taken as classes. --regress predicts an amount instead."
    return f"{holds}, taken as amounts. --classify makes them classes instead."


def targets_of(source: DataSource) -> str:
    return "its own input" if source.reconstruct else listed(source.table.targets)


def _own_table(document: Document, path: Path, choices: TableChoices) -> OwnTable:
    encoding = document.encoding
    if encoding and (choices.leave_out or choices.picture):
        raise click.UsageError(
            "The network's file says which columns it takes. "
            "--leave-out and --picture are for a new network, with --hidden."
        )
    sheet = _read(path, choices.reading, document)
    own = OwnTable(TableFile.holding(sheet, path), {}, path.name, choices.picture, choices.classify)
    if encoding:
        own = own.matched_to(encoding)
        unused = Guess(Role.LEFT_OUT, "the network does not take it")
        guesses = dict.fromkeys(own.names(Role.LEFT_OUT), unused)
    else:
        guesses = cast_roles(sheet, choices.targets, choices.leave_out, choices.picture)
        own = replace(own, roles={name: each.role for name, each in guesses.items()})
        check_task(own.roles, choices.classify)
        if not choices.targets:
            target = listed(own.names(Role.TARGET))
            print_note(f"The target is the last column, {target}. --target chooses another.")
        if document.network.layers:
            own = _for_plain_network(document, own)
    _describe(own, guesses)
    return own


def _read(path: Path, options: ReadOptions, document: Document) -> Sheet:
    from nnstudio.data.reading import read_table, with_codes  # it loads pandas

    sheet = read_table(path, options, habits=habits_of(document.data))
    return with_codes(sheet, path, document.encoding.category_inputs if document.encoding else ())


def _for_plain_network(document: Document, own: OwnTable) -> OwnTable:
    """Without an encoding, input neurons that are named after the columns get those columns."""
    labels, inputs = document.network.layers[0].labels, own.names(Role.INPUT)
    if labels != inputs and sorted(labels) == sorted(inputs):
        columns = {each.name: each for each in own.sheet.columns}
        ordered = (*(columns.pop(name) for name in labels), *columns.values())
        own = own.with_sheet(replace(own.sheet, columns=ordered))

    def fits(table: OwnTable) -> bool:
        return not (
            table.problem or feeding.misfit(Document(document.network, data=DataSource(own=table)))
        )

    if own.classify is not None:
        return own
    # A few whole numbers may be classes or amounts: the output layer tells which.
    return next(filter(fits, (own, replace(own, classify=False))), own)


def _describe(own: OwnTable, guesses: dict[str, Guess]) -> None:
    for note in own.sheet.notes:
        print_note(note)
    if left_out := [f"{name} ({guesses[name].reason})" for name in own.names(Role.LEFT_OUT)]:
        print_note(f"Left out {count_of(len(left_out), 'column')}: {listed(left_out)}.")
    if own.set_aside:
        print_note(f"Set aside {count_of(own.set_aside, 'row')} without a target.")
