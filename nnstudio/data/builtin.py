"""The data sets that ship with nnstudio."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from nnstudio.data.table import Table
from nnstudio.errors import StudioError
from nnstudio.locations import resource


@dataclass(frozen=True)
class DataSet:
    name: str
    title: str
    description: str
    load: Callable[[], Table]


@cache
def _xor() -> Table:
    first, second = np.array([[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 0.0, 1.0]])
    columns = {"x₁": first, "x₂": second, "xor": np.where(first != second, "true", "false")}
    return Table(columns, ("xor",), needs_scaling=False)


@cache
def _circle() -> Table:
    rng = np.random.default_rng(0)
    inside = np.arange(400) % 2 == 0
    radius = np.where(inside, rng.uniform(0, 1, inside.size), rng.uniform(1.4, 2, inside.size))
    angle = rng.uniform(0, 2 * np.pi, inside.size)
    x, y = (radius * [np.cos(angle), np.sin(angle)]).round(2) + 0.0
    columns = {"x₁": x, "x₂": y, "region": np.where(inside, "inside", "around")}
    return Table(columns, ("region",), needs_scaling=False)


@cache
def _iris() -> Table:
    lines = resource("datasets", "iris.csv").read_text(encoding="utf-8").splitlines()
    columns = {
        name: np.array(cells, str if name == "species" else float)
        for name, *cells in zip(*csv.reader(lines), strict=True)
    }
    return Table(columns, ("species",))


_ALL = (
    DataSet("xor", "XOR", "The four rows of the exclusive-or truth table.", _xor),
    DataSet("circle", "Circle", "400 generated points: a disc, and a ring around it.", _circle),
    DataSet("iris", "Iris", "150 flowers of three species (Fisher, 1936; CC BY 4.0).", _iris),
)
DATA_SETS = {each.name: each for each in _ALL}


def data_set_named(name: str) -> DataSet:
    if name not in DATA_SETS:
        raise StudioError(f"“{name}” is not a built-in data set. Use {', '.join(DATA_SETS)}.")
    return DATA_SETS[name]
