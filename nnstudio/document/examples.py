"""The networks that ship with nnstudio."""

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import load
from nnstudio.errors import StudioError
from nnstudio.locations import resource

EXAMPLE_GROUPS = {
    "How a network computes": ("xor", "first-network", "two-halves", "matrix-shapes", "weather"),
    "Watch it learn": ("iris", "spiral", "digits", "autoencoder"),
    "When it does not learn": ("perceptron", "overfitting", "vanishing", "skip-connection"),
    "Work it out by hand": ("backprop", "by-hand-1-wide", "by-hand-2-wide", "by-hand-3-wide"),
}
EXAMPLES = tuple(name for names in EXAMPLE_GROUPS.values() for name in names)


def load_example(name: str) -> Document:
    if name not in EXAMPLES:
        raise StudioError(f"“{name}” is not an example. Use one of {', '.join(EXAMPLES)}.")
    return load(resource("examples", f"{name}.json"))
