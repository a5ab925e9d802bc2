"""The networks that ship with nnstudio."""

from nnstudio.document.document import Document
from nnstudio.document.storage import load
from nnstudio.errors import StudioError
from nnstudio.locations import resource

EXAMPLES = (
    "xor",
    "iris",
    "first-network",
    "two-halves",
    "matrix-shapes",
    "weather",
    "backprop",
    "by-hand-1-wide",
    "by-hand-2-wide",
    "by-hand-3-wide",
)


def load_example(name: str) -> Document:
    if name not in EXAMPLES:
        raise StudioError(f"“{name}” is not an example. Use one of {', '.join(EXAMPLES)}.")
    return load(resource("examples", f"{name}.json"))
