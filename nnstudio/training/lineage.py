"""Which run is which: a number that it keeps, where it left another run, and its name."""

from collections.abc import Sequence
from itertools import count
from typing import Annotated

import msgspec
import numpy as np

from nnstudio.network.arrays import Array
from nnstudio.training.runs import MAX_RUNS, Recipe

_SLOTS = MAX_RUNS + 1  # the earlier runs and the present one
_Number = Annotated[int, msgspec.Meta(ge=1, le=2**53)]


class Tag(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    number: _Number
    parent: _Number | None = None  # the number of the run that this one branched from
    branch_epoch: Annotated[int, msgspec.Meta(ge=0)] = 0

    @property
    def slot(self) -> int:
        """From 0 to `MAX_RUNS`. No two runs that are kept together have the same."""
        return (self.number - 1) % _SLOTS


def next_number(kept: Sequence[Tag]) -> int:
    taken = {tag.slot for tag in kept}
    newest = max((tag.number for tag in kept), default=0)
    return next(number for number in count(newest + 1) if Tag(number).slot not in taken)


def tags_from_curves(curves: Sequence[Array]) -> tuple[Tag, ...]:
    """The default tags: runs count from 1, and a branch shows in the start that it shares."""
    tags = []
    for at, curve in enumerate(curves):
        partings = [_parting_epoch(other, curve) for other in curves[:at]]
        epoch = max(partings, default=0)
        tags.append(Tag(at + 1, partings.index(epoch) + 1 if epoch else None, epoch))
    return tuple(tags)


def name_runs(recipes: Sequence[Recipe | None], tags: Sequence[Tag]) -> list[str]:
    """Name each run by what is not the same in all of them. Runs that are alike get numbers."""
    traits = [recipe.traits() if recipe else {} for recipe in recipes]
    known = [each for each in traits if each]

    def differs(key: str) -> bool:
        return len({each[key] for each in known} - {""}) > 1

    def described(own: dict[str, str], tag: Tag) -> str:
        name = ", ".join(text for key, text in own.items() if text and differs(key))
        branch = f", branched at epoch {tag.branch_epoch:,}" if tag.branch_epoch else ""
        return (name or f"run {tag.number}") + branch

    names = [described(own, tag) for own, tag in zip(traits, tags, strict=True)]
    return [
        name if names.count(name) == 1 else f"{name}, run {tag.number}"
        for name, tag in zip(names, tags, strict=True)
    ]


def _parting_epoch(one: Array, other: Array) -> int:
    """The last epoch before the train losses differ; 0 if they always or never do."""
    epochs, here, there = np.intersect1d(one[:, 0], other[:, 0], return_indices=True)
    differing = np.flatnonzero(one[here, 1] != other[there, 1])
    return int(epochs[differing[0] - 1]) if len(differing) and differing[0] else 0
