"""Opening a network from whichever kind of file holds it."""

from pathlib import Path

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import load


def is_onnx(path: Path) -> bool:
    return path.suffix.lower() == ".onnx"


def open_network(path: Path) -> Document:
    if not is_onnx(path):
        return load(path)
    from nnstudio.exchange.onnx_import import read_onnx

    return read_onnx(path)
