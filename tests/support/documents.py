"""A document whose inputs and outputs are encoded."""

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import OneHot, Scaled
from nnstudio.document.document import Document
from nnstudio.network.model import Connection, Layer, Network


def fruit_classifier():
    """Takes (grams, colour). The score for melon is (grams − 100) / 50, and for apple, red."""
    encoding = Encoding(
        inputs=(Scaled("grams", 100.0, 50.0), OneHot("colour", "red")),
        outputs=(OneHot("fruit", "melon"), OneHot("fruit", "apple")),
        categories={"colour": ("green", "red"), "fruit": ("apple", "melon")},
    )
    network = Network((Layer(2), Layer(2)), (Connection.of(0, 1, [[1, 0], [0, 1]]),))
    return Document(network, encoding=encoding, case=(200.0, "red"))
