"""A network as a short script that runs without nnstudio: in NumPy, PyTorch or Keras."""

from nnstudio.exchange.code.saving import export_script
from nnstudio.exchange.code.scripts import STYLES, Script, script

__all__ = ["STYLES", "Script", "export_script", "script"]
