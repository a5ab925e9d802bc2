"""From a table file to data to train on, in one step."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from nnstudio.data.encoding import Picture
from nnstudio.data.roles import Guess, Role, column_named, guess_roles
from nnstudio.data.sheet import ReadOptions, Sheet
from nnstudio.data.source import DataSource
from nnstudio.errors import StudioError
from nnstudio.network.limits import check_whole
from nnstudio.numerals import listed

Choice = str | int | Sequence[str | int]  # columns, by name or by number from 1


def load_table(
    path: str | os.PathLike[str],
    target: Choice = (),
    *,
    leave_out: Choice = (),
    picture: tuple[int, int] | None = None,
    classify: bool | None = None,
    options: ReadOptions | None = None,
) -> DataSource:
    """Without a `target` it is the last column. Ids, names and constant columns are left out."""
    from nnstudio.data.reading import read_table  # it loads pandas

    for side in picture or ():
        check_whole(side, "A picture's side")
    sheet = read_table(Path(path), options or ReadOptions())
    pixels = Picture(*picture) if picture else None
    roles = {name: each.role for name, each in cast_roles(sheet, target, leave_out, pixels).items()}
    data = DataSource.of_sheet(
        sheet, roles, title=Path(path).name, path=path, picture=pixels, classify=classify
    )
    check_task(roles, classify)
    if data.problem:
        raise StudioError(data.problem)
    return data


def check_task(roles: Mapping[str, Role], classify: bool | None) -> None:
    targets = [name for name, role in roles.items() if role is Role.TARGET]
    if classify and len(targets) > 1:
        raise StudioError(f"Only one target can be classified, not all of {listed(targets)}.")


def cast_roles(
    sheet: Sheet, target: Choice, leave_out: Choice, picture: Picture | None
) -> dict[str, Guess]:
    """The user's choices, and a guess for every other column."""
    targets, unwanted = _named(sheet, target), _named(sheet, leave_out)
    if both := [name for name in targets if name in unwanted]:
        raise StudioError(f"{both[0]} cannot be both a target and left out.")
    rest = Sheet(tuple(each for each in sheet.columns if each.name not in unwanted), sheet.options)
    guesses = guess_roles(rest, targets, picture=picture)
    asked = Guess(Role.LEFT_OUT, "as asked")
    return {each.name: guesses.get(each.name, asked) for each in sheet.columns}


def _named(sheet: Sheet, choice: Choice) -> list[str]:
    wanted = [choice] if isinstance(choice, str | int) else choice
    return [column_named(sheet, str(each)) for each in wanted]
