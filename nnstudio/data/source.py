"""Which data a document trains on."""

from typing import Annotated

import msgspec


class DataSource(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A built-in data set by name, and how its rows are split into train and test."""

    name: str
    test_fraction: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.2
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
