"""The data sets that ship with nnstudio."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from nnstudio.data import generated
from nnstudio.data.chance import chance
from nnstudio.data.encoding import Picture
from nnstudio.data.table import Table
from nnstudio.errors import StudioError
from nnstudio.locations import resource


@dataclass(frozen=True)
class Recipe:
    """How a table is generated, with its usual size and noise."""

    generate: generated.Generator
    size: int
    noise: float


@dataclass(frozen=True)
class DataSet:
    name: str
    title: str
    description: str
    origin: Recipe | Callable[[], Table]

    @property
    def recipe(self) -> Recipe | None:
        return self.origin if isinstance(self.origin, Recipe) else None


@cache
def _shipped(name: str, *categories: str, picture: Picture | None = None) -> Table:
    """A file whose last column is the class. `categories` names the others that hold words."""
    lines = resource("datasets", f"{name}.csv").read_text(encoding="utf-8").splitlines()
    header, *rows = csv.reader(lines)
    columns = {
        title: np.array(cells, str if title in (*categories, header[-1]) else float)
        for title, cells in zip(header, zip(*rows, strict=True), strict=True)
    }
    return Table(columns, (header[-1],), picture=picture)


def _gate(name: str, outputs: str, meaning: str) -> DataSet:
    description = f"A truth table of four rows: true when {meaning}."
    return DataSet(name, name.upper(), description, partial(generated.gate, name, outputs))


_POINTS = (
    DataSet(
        "gaussians",
        "Two Gaussians",
        "Two clouds of points, which a straight line can part.",
        Recipe(generated.gaussians, 400, 0.5),
    ),
    DataSet(
        "circle", "Circle", "A disc, and a ring around it.", Recipe(generated.circle, 400, 0.0)
    ),
    DataSet(
        "xor-quadrants",
        "XOR quadrants",
        "Opposite quadrants share a class.",
        Recipe(generated.quadrants, 400, 0.0),
    ),
    DataSet("moons", "Moons", "Two interlocking half circles.", Recipe(generated.moons, 400, 0.15)),
    DataSet("spiral", "Spiral", "Two arms of 1.75 turns.", Recipe(generated.spiral, 500, 0.03)),
    DataSet("blobs", "Three blobs", "Three clouds of points.", Recipe(generated.blobs, 450, 0.5)),
    DataSet("paint", "Paint your own", "An empty plane to paint points on.", generated.blank),
)
_GATES = (
    _gate("and", "0001", "both inputs are 1"),
    _gate("or", "0111", "either input is 1"),
    _gate("nand", "1110", "either input is 0"),
    _gate("xor", "0110", "the inputs differ"),
)
_FUNCTIONS = tuple(
    DataSet(name, name.capitalize(), text, Recipe(generated.sampled(function, *inputs), size, 0.1))
    for name, text, function, inputs, size in (
        ("line", "y = x / 2 + 1", lambda x: x / 2 + 1, ["x"], 200),
        ("parabola", "y = x² / 4 − 1", lambda x: x * x / 4 - 1, ["x"], 200),
        ("sine", "y = sin 2x", lambda x: np.sin(2 * x), ["x"], 200),
        ("steps", "y jumps from −1 to 0 to 1.", lambda x: np.round(x / 2.01), ["x"], 200),
        ("plane", "y = (x₁ + x₂) / 4", lambda a, b: (a + b) / 4, ["x₁", "x₂"], 400),
        ("saddle", "y = x₁x₂ / 5", lambda a, b: a * b / 5, ["x₁", "x₂"], 400),
        ("hills", "y = sin x₁ · cos x₂", lambda a, b: np.sin(a) * np.cos(b), ["x₁", "x₂"], 400),
    )
)
_TABLES = (
    DataSet(
        "iris",
        "Iris",
        "150 flowers of three species (Fisher, 1936; CC BY 4.0).",
        partial(_shipped, "iris"),
    ),
    DataSet(
        "wine",
        "Wine",
        "The chemistry of 178 wines of three cultivars (Forina and others; CC BY 4.0).",
        partial(_shipped, "wine"),
    ),
    DataSet(
        "penguins",
        "Penguins",
        "333 penguins of three species (Gorman and Palmer Station; CC0).",
        partial(_shipped, "penguins", "island", "sex"),
    ),
    DataSet(
        "digits",
        "Digits",
        "1,797 handwritten digits of 8 × 8 pixels (Alpaydin and Kaynak; CC BY 4.0).",
        partial(_shipped, "digits", picture=Picture(8, 8)),
    ),
    DataSet(
        "weather",
        "Made-up weather",
        "Eight measurements of a day and four of the next. A formula made them all up.",
        Recipe(generated.weather, 1000, 0.03),
    ),
)
DATA_GROUPS = {
    "Points to classify": _POINTS,
    "Curves and surfaces to fit": _FUNCTIONS,
    "Tables and pictures": _TABLES,
    "Logic gates": _GATES,
}
DATA_SETS = {each.name: each for group in DATA_GROUPS.values() for each in group}


def data_set_named(name: str) -> DataSet:
    if name not in DATA_SETS:
        raise StudioError(f"“{name}” is not a built-in data set. Use {', '.join(DATA_SETS)}.")
    return DATA_SETS[name]


@lru_cache(maxsize=8)  # few, as each can have 100,000 rows
def builtin_table(name: str, size: int | None, noise: float | None, seed: int) -> Table:
    """None stands for the set's usual size or noise."""
    origin = data_set_named(name).origin
    if not isinstance(origin, Recipe):
        return origin()
    noise = origin.noise if noise is None else noise
    return origin.generate(chance(seed, stream=1), size or origin.size, noise)
