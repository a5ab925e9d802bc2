import pytest

from nnstudio.document.examples import load_example
from tests.support.hand import Hand


@pytest.fixture
def hand(window):
    """At work on the XOR example, a 2-2-1 network."""
    window.editor.open(load_example("xor"))
    return Hand(window)
