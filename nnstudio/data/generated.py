"""Tables made from a formula. Their numbers suit a network as they are, so none is scaled.

`noise` is the standard deviation of a normal jitter: of the points where they are classified,
and of the target where it is a number.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nnstudio.data.chance import Chance
from nnstudio.data.table import Table
from nnstudio.network.arrays import Array, Indices

REACH = 3.0  # points lie within about ± this
_CLASSES = ("first", "second", "third")  # words, as letters name layers; in alphabetical order
Generator = Callable[[Chance, int, float], Table]


def gate(name: str, outputs: str) -> Table:
    """A truth table, from its four outputs such as `0110`."""
    first, second = np.array([[0.0, 0.0, 1.0, 1.0], [0.0, 1.0, 0.0, 1.0]])
    truth = np.array(["true" if bit == "1" else "false" for bit in outputs])
    return Table({"x₁": first, "x₂": second, name: truth}, (name,), needs_scaling=False)


def blank() -> Table:
    return _points(np.empty((2, 0)), "class", _CLASSES[:2], np.empty(0, np.intp))


def circle(rng: Chance, size: int, noise: float) -> Table:
    inside = np.arange(size) % 2 == 0
    radius = np.where(inside, rng.uniform(0, 1, size), rng.uniform(1.4, 2, size))
    points = _jittered(_polar(radius, rng.uniform(0, 2 * np.pi, size)), rng, noise)
    return _points(points, "region", ("around", "inside"), inside.astype(np.intp))


def quadrants(rng: Chance, size: int, noise: float) -> Table:
    row = np.arange(size)
    signs = np.array([[1, 1, -1, -1], [1, -1, -1, 1]])[:, row % 4]
    points = _jittered(signs * rng.uniform(0.15, 2, (2, size)), rng, noise)
    return _points(points, "signs", ("alike", "unlike"), row % 2)


def gaussians(rng: Chance, size: int, noise: float) -> Table:
    return _clusters(np.array([[-1.0, 1.0], [-1.0, 1.0]]), rng, size, noise)


def blobs(rng: Chance, size: int, noise: float) -> Table:
    return _clusters(np.array([[0.0, -1.3, 1.3], [1.5, -0.75, -0.75]]), rng, size, noise)


def spiral(rng: Chance, size: int, noise: float) -> Table:
    along, arm = _in_pairs(size)
    points = _polar(REACH * along, 1.75 * 2 * np.pi * along + np.pi * arm)
    return _points(_jittered(points, rng, noise), "arm", _CLASSES[:2], arm)


def moons(rng: Chance, size: int, noise: float) -> Table:
    along, moon = _in_pairs(size)
    upper = _polar(np.full(size, 1.6), np.pi * along) - [[0.8], [0.4]]
    points = np.where(moon, -upper, upper)
    return _points(_jittered(points, rng, noise), "moon", _CLASSES[:2], moon)


def sampled(function: Callable[..., Array], *names: str) -> Generator:
    """y = function(inputs), at points spread evenly at random."""

    def generate(rng: Chance, size: int, noise: float) -> Table:
        inputs = _rounded(rng.uniform(-REACH, REACH, (len(names), size)))
        y = _rounded(_jittered(function(*inputs), rng, noise))
        return Table(dict(zip(names, inputs, strict=True)) | {"y": y}, ("y",), needs_scaling=False)

    return generate


def weather(rng: Chance, size: int, noise: float) -> Table:
    """Made-up days, with every measurement from 0 to 1. Low pressure brings cloud and rain."""

    def about(values: Array, spread: float) -> Array:
        return _rounded(np.clip(_jittered(values, rng, spread), 0, 1))

    warmth, pressure = _rounded(rng.uniform([[0.2], [0.05]], [[0.8], [0.95]], (2, size)))
    humidity = about(0.85 - 0.5 * pressure, 0.13)
    cloud = about(0.3 + 0.8 * humidity - 0.5 * pressure, 0.1)
    rain = about(2 * cloud * humidity - 0.7, 0.05)
    swing = 0.2 - 0.12 * cloud
    today = {
        "average temp.": warmth,
        "highest temp.": about(warmth + swing, 0.015),
        "lowest temp.": about(warmth - swing, 0.015),
        "humidity": humidity,
        "precipitation": rain,
        "pressure": pressure,
        "cloud cover": cloud,
        "visibility": about(1.1 - 0.6 * rain - 0.4 * humidity, 0.06),
    }
    tomorrow = {
        "next temperature": about(warmth + 0.4 * (0.5 - cloud) * (warmth - 0.3), noise),
        "next humidity": about(0.3 + 0.6 * humidity + 0.2 * rain - 0.2 * pressure, noise),
        "next precipitation": about(2 * cloud * (1 - pressure) * humidity - 0.3, noise),
        "next pressure": about(0.15 + 0.7 * pressure + 0.1 * rain, noise),
    }
    return Table(today | tomorrow, tuple(tomorrow), needs_scaling=False)


def _in_pairs(size: int) -> tuple[Array, Indices]:
    """How far along its curve each point lies, up to 1, and which of two curves that is."""
    step, curve = np.divmod(np.arange(size), 2)
    return (step + 1) / (step[-1] + 1), curve


def _clusters(centres: Array, rng: Chance, size: int, noise: float) -> Table:
    count = centres.shape[1]
    which = np.arange(size) % count
    return _points(_jittered(centres[:, which], rng, noise), "class", _CLASSES[:count], which)


def _points(points: Array, target: str, classes: Sequence[str], which: Indices) -> Table:
    x, y = _rounded(points)
    columns = {"x₁": x, "x₂": y, target: np.array(list(classes))[which]}
    return Table(columns, (target,), needs_scaling=False, declared={target: tuple(classes)})


def _polar(radius: Array, angle: Array) -> Array:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)])


def _jittered(values: Array, rng: Chance, noise: float) -> Array:
    return values + noise * rng.standard_normal(values.shape)


def _rounded(values: Array) -> Array:
    """Two decimals read well, and hide the last bit of a sine, which differs between platforms."""
    return values.round(2) + 0.0
