"""Documents that are hard to export, and a way to run an exported script."""

import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Derived, OneHot, Scaled
from nnstudio.document.document import Document
from nnstudio.exchange.code import export_script
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.model import Connection, Layer, Network

AWKWARD = 'a"b\n<i>&%_$ """ \'\'\' {z} \r\x00\u2028 coding: utf-7 é \\'
MIXED_ROWS = [
    [3.5, "red", 2.0, "2024-03-31"],
    ["", AWKWARD, -1.0, "2021-07-04T13:30:15.7+02:00"],
    [float("nan"), "", "", ""],
    [-8.0, "(other)", 0.5, "1969-01-02"],
]


def rows_for(network, count=5):
    return np.random.default_rng(0).normal(size=(count, network.sizes[0])).astype(np.float32)


def chain(*sizes):
    rng = np.random.default_rng(1)
    layers = [Layer(sizes[0]), *(Layer(size, "tanh", rng.normal(size=size)) for size in sizes[1:])]
    connections = [
        Connection.of(at, at + 1, rng.normal(size=sizes[at : at + 2]) / np.sqrt(sizes[at]))
        for at in range(len(sizes) - 1)
    ]
    return Network(tuple(layers), tuple(connections))


def every_activation():
    """Each activation reads the input and feeds the output, so that none can hide."""
    rng = np.random.default_rng(2)
    hidden = [
        Layer(3, name, rng.normal(size=3), each.default_alpha and 0.3)
        for name, each in ACTIVATIONS.items()
    ]
    last = len(hidden) + 1
    ends = [pair for at in range(1, last) for pair in ((0, at), (at, last))]
    connections = tuple(Connection.of(*pair, rng.normal(size=(3, 3))) for pair in ends)
    return Network((Layer(3), *hidden, Layer(3)), connections)


def constrained():
    """A missing edge, a frozen edge, a shared bias, a frozen bias and a skip."""
    layers = (
        Layer(2),
        Layer(2, "tanh", np.array(0.25), name=AWKWARD, labels=(AWKWARD, "")),
        Layer(2, bias=np.array([0.5, -0.5]), freeze_bias=True),
    )
    connections = (
        Connection.of(0, 1, [[1, 0], [0.5, -1]], [[1, 0], [1, 1]], [[0, 0], [1, 0]]),
        Connection.of(1, 2, [[1, 2], [-1, 0.5]]),
        Connection.of(0, 2, [[0.25, 0.5], [0.75, 1]], frozen=True),
    )
    return Document(Network(layers, connections), title=AWKWARD)


def mixed():
    """Every kind of feature, for `MIXED_ROWS`."""
    inputs = (
        Scaled(AWKWARD, -2.0, 3.0),
        OneHot("colour", "red"),
        OneHot("colour", AWKWARD),
        Derived("size", "square"),
        Derived("size", "sine"),
        Derived("size", "product", AWKWARD),
        Dated("sold", mean=19000.0, scale=9000.0),
        Dated("sold", "year"),
        Dated("sold", "day", cosine=True),
    )
    categories = {"colour": ("red", "green", AWKWARD)}
    encoding = Encoding(inputs, (Scaled("price", 500.0, 20.0),), categories)
    return Document(chain(9, 3, 1), title=AWKWARD, encoding=encoding)


def run_script(document, style, folder):
    """The script's globals, after exporting and running it."""
    export_script(document, folder / "net.py", style)
    names = {"__file__": str(folder / "net.py"), "__name__": "net"}
    exec((folder / "net.py").read_bytes(), names)
    return names
