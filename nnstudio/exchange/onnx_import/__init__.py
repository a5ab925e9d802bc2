"""Opening a dense network that was saved as ONNX.

`loading` reads the file, and `graph` puts its nodes in order. `interpreter` runs them on formulas
(`affine`), which `linear` operators transform and in which `curves` finds the activations.
`assembly` makes a document of the last formula, and `verification` checks its answers.
"""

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
    # A file's name need not be valid text, but a title must be, or it could not be saved.
    name = Path(path).stem.encode(errors="replace").decode()
    return replace(document, title=document.title or name)
