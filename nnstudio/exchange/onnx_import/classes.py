"""A classifier's tail: the nodes that pick the best score, look its label up and tidy it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import onnx

from nnstudio.errors import StudioError
from nnstudio.exchange.onnx_import.affine import Affine
from nnstudio.exchange.onnx_import.graph import attributes_of

DECIDING = ("ArgMax", "Binarizer", "ZipMap")  # a tail begins with one of these


@dataclass(frozen=True)
class Classified:
    """The class that the tensor named `scores` picks, or its scores by class."""

    scores: str
    classes: tuple[str, ...]


def classified(node: onnx.NodeProto, operands: list[Any]) -> Classified:
    """The result of one node of the tail."""
    first, attributes = operands[0], attributes_of(node)
    if node.op_type == "ArgMax" and isinstance(first, Affine) and first.width > 1:
        first.check_whole_rows(attributes.get("axis", 0))
        if not attributes.get("select_last_index"):
            return Classified(node.input[0], tuple(map(str, range(first.width))))
    if node.op_type == "Binarizer" and attributes.get("threshold") == 0.5:
        term = first.lone_term
        if term and term.source.activation == "sigmoid":  # a yes or no for each of several labels
            return Classified(node.input[0], ())
    if node.op_type == "ZipMap" and isinstance(first, Affine):
        names = [each.decode() for each in attributes.get("classlabels_strings", ())]
        return Classified(
            node.input[0], (*names, *map(str, attributes.get("classlabels_int64s", ())))
        )
    if (
        node.op_type in ("ArrayFeatureExtractor", "Gather")
        and isinstance(first, np.ndarray)
        and first.ndim == 1
    ):
        picked: Classified = operands[1]
        return replace(picked, classes=tuple(str(first[int(at)]) for at in picked.classes))
    if node.op_type in ("Cast", "Identity", "Reshape", "Squeeze") and isinstance(first, Classified):
        return first
    raise StudioError("it does more than pick the class with the highest score.")
