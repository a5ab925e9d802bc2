"""Which data a document trains on."""

import msgspec

from nnstudio.data.builtin import data_set_named
from nnstudio.data.splitting import Split, split
from nnstudio.data.table import Table
from nnstudio.errors import StudioError


class DataSource(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A built-in data set by name, and how its rows are split into train and test."""

    name: str
    test_fraction: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        data_set_named(self.name)
        if not 0 <= self.test_fraction < 1:
            raise StudioError("The test share must be at least 0 and below 1 (100%).")
        check_seed(self.seed)

    @property
    def title(self) -> str:
        return data_set_named(self.name).title

    @property
    def table(self) -> Table:
        return data_set_named(self.name).load()

    @property
    def split(self) -> Split:
        return split(self.table, self.test_fraction, self.seed)


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**63:
        raise StudioError("The seed must be a whole number from 0 to 2⁶³ − 1.")
