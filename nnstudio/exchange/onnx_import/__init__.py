"""Opening a dense network that was saved as ONNX."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import.assembly import assemble
from nnstudio.exchange.onnx_import.graph import Graph
from nnstudio.exchange.onnx_import.interpreter import Interpreter
from nnstudio.exchange.onnx_import.loading import load_model
from nnstudio.exchange.onnx_import.verification import verify
from nnstudio.exchange.onnx_metadata import restore


def read_onnx(path: str | os.PathLike[str]) -> Document:
    """A document that computes what the file does, or a StudioError saying what is in the way."""
    try:
        model = load_model(Path(path))
        # Activations are probed far enough out to overflow. Weights are checked to be finite.
        with np.errstate(all="ignore"):
            graph = Graph(model)
            document, scores = assemble(Interpreter(graph))
            verify(document, graph, scores)
        document = restore(model, document)
    except StudioError as error:
        raise StudioError(f"Could not open {path}. {error}") from error
    return replace(document, title=document.title or Path(path).stem)
