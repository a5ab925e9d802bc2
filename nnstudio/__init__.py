"""Build, run, train and save small neural networks, without Qt.

Each name is imported on first use, so that the command line and the training process load only
what they need.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nnstudio.data.encoding import Encoding
    from nnstudio.data.loading import load_table
    from nnstudio.data.sheet import ColumnKind, ReadOptions
    from nnstudio.data.source import DataSource
    from nnstudio.document.document import Document
    from nnstudio.document.evaluation.predictions import export_predictions, predict_table
    from nnstudio.document.examples import EXAMPLES, load_example
    from nnstudio.document.file_format.storage import dumps, load, loads
    from nnstudio.document.learning.checkup import examine
    from nnstudio.document.learning.fitting import fit_to_data, network_for, with_data
    from nnstudio.document.learning.jobs import score
    from nnstudio.document.learning.painting import add_points
    from nnstudio.document.learning.remedies import remedy_for
    from nnstudio.document.learning.running import reset, train
    from nnstudio.document.lessons.batches import with_batch
    from nnstudio.errors import StudioError
    from nnstudio.exchange.code import export_script, script
    from nnstudio.exchange.from_arrays import from_arrays
    from nnstudio.exchange.onnx_export import export_onnx
    from nnstudio.exchange.onnx_import import read_onnx
    from nnstudio.network import edits, reshaping
    from nnstudio.network.building import dense
    from nnstudio.network.initialisers import randomise
    from nnstudio.network.model import Connection, Layer, Network
    from nnstudio.network.parts import Bias, Edge, value_of
    from nnstudio.network.trace import Trace
    from nnstudio.training.settings import TrainingSettings
    from nnstudio.ui.startup.launch import show

__all__ = [
    "EXAMPLES",
    "Bias",
    "ColumnKind",
    "Connection",
    "DataSource",
    "Document",
    "Edge",
    "Encoding",
    "Layer",
    "Network",
    "ReadOptions",
    "StudioError",
    "Trace",
    "TrainingSettings",
    "add_points",
    "dense",
    "dumps",
    "edits",
    "examine",
    "export_onnx",
    "export_predictions",
    "export_script",
    "fit_to_data",
    "from_arrays",
    "load",
    "load_example",
    "load_table",
    "loads",
    "network_for",
    "predict_table",
    "randomise",
    "read_onnx",
    "remedy_for",
    "reset",
    "reshaping",
    "score",
    "script",
    "show",
    "train",
    "value_of",
    "with_batch",
    "with_data",
]

_MODULES = ("edits", "reshaping")
_HOMES = {
    "data.encoding": ("Encoding",),
    "data.loading": ("load_table",),
    "data.sheet": ("ColumnKind", "ReadOptions"),
    "data.source": ("DataSource",),
    "document.document": ("Document",),
    "document.evaluation.predictions": ("export_predictions", "predict_table"),
    "document.examples": ("EXAMPLES", "load_example"),
    "document.file_format.storage": ("dumps", "load", "loads"),
    "document.learning.fitting": ("fit_to_data", "network_for", "with_data"),
    "document.learning.jobs": ("score",),
    "document.learning.running": ("reset", "train"),
    "document.learning.checkup": ("examine",),
    "document.learning.painting": ("add_points",),
    "document.learning.remedies": ("remedy_for",),
    "document.lessons.batches": ("with_batch",),
    "errors": ("StudioError",),
    "exchange.code": ("export_script", "script"),
    "exchange.from_arrays": ("from_arrays",),
    "exchange.onnx_export": ("export_onnx",),
    "exchange.onnx_import": ("read_onnx",),
    "network.building": ("dense",),
    "network.initialisers": ("randomise",),
    "network.model": ("Connection", "Layer", "Network"),
    "network.parts": ("Bias", "Edge", "value_of"),
    "network.trace": ("Trace",),
    "training.settings": ("TrainingSettings",),
    "ui.startup.launch": ("show",),
}

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return importlib.import_module(f"nnstudio.network.{name}")
        for home, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"nnstudio.{home}"), name)
        raise AttributeError(f"module 'nnstudio' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
