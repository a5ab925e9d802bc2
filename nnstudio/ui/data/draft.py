"""A table on its way in: where it comes from, and what the user has decided about it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from nnstudio.data.cell_texts import delimited, rows_in
from nnstudio.data.encoding import Picture
from nnstudio.data.own import OwnTable
from nnstudio.data.reading import read_table, read_text
from nnstudio.data.roles import Guess, Role, guess_roles
from nnstudio.data.sheet import ColumnKind, ReadOptions, Report, Sheet
from nnstudio.data.source import DataSource

_FEWEST_PIXELS = 16
_LEAST_SIDE, _MOST_STRETCH = 3, 2


@dataclass(frozen=True)
class Origin:
    title: str
    read: Callable[[ReadOptions, Report], Sheet]
    path: Path | None = None
    options: ReadOptions | None = None  # to start from, for a table that is in use already

    @classmethod
    def of_file(cls, path: Path) -> "Origin":
        return cls(path.name, lambda options, report: read_table(path, options, report), path)

    @classmethod
    def of_text(cls, text: str) -> "Origin":
        return cls("Pasted table", lambda options, _: read_text(text, options))

    @classmethod
    def of_own(cls, own: OwnTable) -> "Origin":
        """A table without a file is read again from its own cells, to change a column's kind."""
        if own.file and not own.file.is_outdated:
            return replace(cls.of_file(own.file.path), title=own.title, options=own.options)
        sheet = own.sheet
        kinds = {each.name: each.kind for each in sheet.columns}
        start = ReadOptions(header=True, separator=",", decimal=".", kinds=kinds)
        return cls(own.title, lambda options, _: read_text(_as_csv(sheet), options), None, start)


@dataclass(frozen=True, eq=False)
class Draft:
    """`chosen` holds the user's roles, which outlast a new reading. The others are guessed."""

    sheet: Sheet
    guessed: Mapping[str, Guess]
    chosen: Mapping[str, Role] = field(default_factory=dict)
    picture: Picture | None = None
    classify: bool | None = None  # None goes by the target's values

    @classmethod
    def of(cls, sheet: Sheet, before: "Draft | None" = None) -> "Draft":
        draft = cls(sheet, guess_roles(sheet, smart=True))
        if before is None:
            return draft
        kept = {name: role for name, role in before.chosen.items() if name in draft.guessed}
        draft = replace(draft, chosen=kept)
        if targets := [name for name, role in kept.items() if role is Role.TARGET]:
            draft = draft.with_role(targets, Role.TARGET)
        if draft.can_choose_task and draft.named(Role.TARGET) == before.named(Role.TARGET):
            draft = replace(draft, classify=before.classify)
        return draft.as_picture(before.picture)

    @classmethod
    def of_own(cls, own: OwnTable) -> "Draft":
        guessed = guess_roles(own.sheet, own.names(Role.TARGET))
        roles = {name: own.role_of(name) for name in guessed}
        chosen = {name: role for name, role in roles.items() if role is not guessed[name].role}
        return cls(own.sheet, guessed, chosen, own.picture, own.classify)

    @cached_property
    def roles(self) -> dict[str, Role]:
        return {name: self.chosen.get(name, each.role) for name, each in self.guessed.items()}

    def named(self, role: Role) -> list[str]:
        return [name for name, each in self.roles.items() if each is role]

    def reason_for(self, name: str) -> str:
        """Why the guess left a column out, while it stays out."""
        is_out = self.roles[name] is self.guessed[name].role is Role.LEFT_OUT
        return self.guessed[name].reason if is_out else ""

    def with_role(self, names: list[str], role: Role) -> "Draft":
        """A target that was only guessed gives way to the first that the user chooses."""
        guessed = [name for name in self.named(Role.TARGET) if name not in self.chosen]
        demoted = dict.fromkeys(guessed if role is Role.TARGET else (), Role.INPUT)
        chosen = {**self.chosen, **demoted, **dict.fromkeys(names, role)}
        draft = replace(self, chosen=chosen)
        if draft.named(Role.TARGET) != self.named(Role.TARGET):
            draft = replace(draft, classify=None)
        return draft.as_picture(self.picture)

    @property
    def can_choose_task(self) -> bool:
        """One target of numbers can be classified or predicted."""
        kinds = [each.kind for each in self.sheet.columns if self.roles[each.name] is Role.TARGET]
        return kinds == [ColumnKind.NUMBER]

    def as_picture(self, picture: Picture | None) -> "Draft":
        """Pixels that never change, as at the corners, are inputs all the same."""
        pixels = self.pictures.get(picture) if picture else None
        if pixels is None:
            return replace(self, picture=None)
        chosen = {**self.chosen, **dict.fromkeys(pixels, Role.INPUT)}
        return replace(self, chosen=chosen, picture=picture)

    @cached_property
    def pictures(self) -> dict[Picture, list[str]]:
        """The shapes that the columns of numbers could have, squarest first, with their pixels."""
        numbers = [each.name for each in self.sheet.columns if each.kind is ColumnKind.NUMBER]
        inputs = self.named(Role.INPUT)
        if not set(inputs) <= set(numbers):
            return {}
        guessed_out = set(self.named(Role.LEFT_OUT)) - self.chosen.keys()
        blank = {
            each.name
            for each in self.sheet.columns
            if each.name in guessed_out and (each.values == each.values[:1]).all()
        }
        pixels = [name for name in numbers if self.roles[name] is Role.INPUT or name in blank]
        return dict.fromkeys(_shapes(len(pixels)), pixels)

    def source(self, origin: Origin) -> DataSource:
        return DataSource.of_sheet(
            self.sheet,
            self.roles,
            title=origin.title,
            path=origin.path,
            picture=self.picture,
            classify=self.classify,
        )


def _as_csv(sheet: Sheet) -> str:
    return delimited([[each.name for each in sheet.columns], *rows_in(sheet.columns, slice(None))])


def _shapes(count: int) -> list[Picture]:
    if count < _FEWEST_PIXELS:
        return []
    sides = [side for side in range(math.isqrt(count), _LEAST_SIDE - 1, -1) if not count % side]
    pairs = [(side, count // side) for side in sides if count // side <= _MOST_STRETCH * side]
    return list(dict.fromkeys(Picture(*way) for pair in pairs for way in (pair, pair[::-1])))
