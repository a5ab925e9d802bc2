"""What each column of a sheet is for, and a first guess at that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from nnstudio.data.encoding import Picture
from nnstudio.data.sheet import Column, ColumnKind, Sheet
from nnstudio.errors import StudioError
from nnstudio.numerals import listed

MOST_GUESSED_CLASSES = 20
_FEWEST_ROWS_TO_JUDGE = 5  # in fewer, any column may look constant, or like a count
_ID = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^(index|row|no\.?|#|unnamed: 0)$)|[a-z]I[dD]$")
_LABEL = re.compile(r"(?i)target|label|class|species|outcome|survived|diagnosis|y")


class Role(StrEnum):
    INPUT = "input"
    TARGET = "target"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str = ""


_COUNT = Guess(Role.LEFT_OUT, "row numbers")


def guess_roles(
    sheet: Sheet,
    targets: Sequence[str] = (),
    *,
    smart: bool = False,
    picture: Picture | None = None,
) -> dict[str, Guess]:
    """Without `targets`, the last column is the target or, if `smart`, an obvious label column.

    A `picture` keeps its constant columns, such as a corner that is always blank.
    """
    guesses = {column.name: _as_input(column, picture) for column in sheet.columns}
    if targets or not guesses:
        guesses |= {column_named(sheet, name): Guess(Role.TARGET) for name in targets}
    elif smart and (label := _label_column(sheet, guesses)):
        guesses[label] = Guess(Role.TARGET, "looks like the answer")
    else:
        guesses[sheet.columns[-1].name] = Guess(Role.TARGET, "the last column")
    if all(guess.role is not Role.INPUT for guess in guesses.values()):
        # Beside a lone y, the numbers 1, 2, 3 are its x.
        guesses |= {name: Guess(Role.INPUT) for name, each in guesses.items() if each == _COUNT}
    return guesses


def column_named(sheet: Sheet, wanted: str) -> str:
    """The column that a user means by a name, in any letter case, or by a number from 1."""
    names = [column.name for column in sheet.columns]
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    if numbered := {str(number): name for number, name in enumerate(names, 1)}.get(wanted):
        return numbered
    raise StudioError(
        f"There is no column “{wanted}”. Give a number from 1 to {len(names):,}, "
        f"or one of {listed(names)}."
    )


def holds_classes(column: Column) -> bool:
    """Whether a target is words, or a few whole numbers that each come up again."""
    if column.kind is not ColumnKind.NUMBER:
        return column.kind is not ColumnKind.DATE
    values = column.values[~column.missing]
    distinct = np.unique(values)
    if np.isin(distinct, (0, 1)).all():
        return len(distinct) > 0
    is_few = len(distinct) <= min(MOST_GUESSED_CLASSES, len(values) / 2)
    return is_few and bool((distinct == distinct.round()).all())


def _as_input(column: Column, picture: Picture | None) -> Guess:
    if column.kind is ColumnKind.TEXT:
        return Guess(Role.LEFT_OUT, "names or free text")
    if len(column.values) < _FEWEST_ROWS_TO_JUDGE:
        return Guess(Role.INPUT)
    gaps = column.missing
    values = column.values[~gaps] if gaps.any() else column.values
    is_number = column.kind is ColumnKind.NUMBER
    if not len(values):
        return Guess(Role.LEFT_OUT, "empty")
    if (values == values[0]).all() and not (picture and is_number):
        return Guess(Role.LEFT_OUT, "the same in every row")
    if len(values) >= _FEWEST_ROWS_TO_JUDGE:
        counts_up = is_number and values[-1] == values[0] + len(values) - 1
        if counts_up and values[0] in (0, 1) and (np.diff(values) == 1).all():
            return _COUNT
        if _ID.search(column.name) and len(set(values.tolist())) > len(values) / 2:
            return Guess(Role.LEFT_OUT, "an id")
    return Guess(Role.INPUT)


def _label_column(sheet: Sheet, guesses: dict[str, Guess]) -> str | None:
    usable = [each for each in sheet.columns if guesses[each.name].role is Role.INPUT]
    if len(usable) < 2:
        return None
    first, last = usable[0], usable[-1]
    named = [each for each in usable if _LABEL.fullmatch(each.name)]
    if named and last not in named:
        is_coordinate = named[-1].name.lower() == "y" and holds_classes(last)  # as in x, y, colour
        if not is_coordinate:
            return named[-1].name
    if not named and holds_classes(first) and not any(map(holds_classes, usable[1:])):
        # Beside named measurements, a lone category is as likely to be an input.
        return first.name if sheet.options.header is False else last.name
    return last.name if last is not sheet.columns[-1] else None
