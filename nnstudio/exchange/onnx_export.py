"""Writing a network as an ONNX model, and telling its user how to feed it."""

import json
import os
from pathlib import Path

import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Derived, Feature, OneHot, Scaled
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import plain_names
from nnstudio.files import write_atomically
from nnstudio.numerals import count_of, listed

_MOST_LISTED = 6
_LONGEST_SENTENCE = 120  # characters
_COARSE = 1e-3  # float32's step between neighbouring values, as a share of a column's scale


def export_onnx(document: Document, path: str | os.PathLike[str]) -> str:
    """Write the model, atomically. Returns a message on what goes in and what comes out."""
    from onnx import helper

    from nnstudio.exchange.onnx_metadata import record
    from nnstudio.exchange.onnx_writing import bare_model

    model = bare_model(document)
    inputs, outputs = _columns(document)
    classes = document.encoding.classes if document.encoding else ()
    model.doc_string = "\n".join(filter(None, [document.title, usage(document)]))
    lists = {"inputs": inputs, "outputs": outputs, "classes": classes}
    entries = {key: json.dumps(names, ensure_ascii=False) for key, names in lists.items() if names}
    helper.set_model_props(model, entries | record(document))
    write_atomically(path, model.SerializeToString())
    return f"Exported {Path(path).name}.\n\n{usage(document, _MOST_LISTED)}"


def usage(document: Document, most: int | None = None) -> str:
    """How to feed the model and read its answers, listing at `most` so many values of each."""
    inputs, outputs = _columns(document)
    parts = [
        f"“input” takes float32 rows of {_values(inputs, most)}",
        f"“output” gives rows of {_values(outputs, most)}",
        *(_encoding_notes(document.encoding) if document.encoding else ()),
    ]
    return "\n\n".join(parts)


def _values(names: list[str], most: int | None) -> str:
    count = count_of(len(names), "value")
    if len(sentence := listed(names, len(names))) <= _LONGEST_SENTENCE:
        return f"{count}: {sentence}."
    lines = [f"{number}. {name}" for number, name in enumerate(names[:most], 1)]
    if rest := len(names) - len(lines):
        lines.append(f"… and {rest:,} more. The model's description lists them all.")
    return "\n".join([f"{count}:", *lines])


def _columns(document: Document) -> tuple[list[str], list[str]]:
    if (encoding := document.encoding) is None:
        return plain_names(document)
    return [*map(_meaning, encoding.inputs)], [*map(_meaning, encoding.outputs)]


def _meaning(feature: Feature) -> str:
    """What one value of the graph's input or output stands for."""
    match feature:
        case OneHot():
            return f"{feature.column} = {feature.category}"
        case Dated(cycle=None):
            return f"(days({feature.column}) − {feature.mean!r}) / {feature.scale!r}"
        case Dated():
            return f"{feature.wave}(2π · days({feature.column}) / {feature.period})"
    return feature.label


def _encoding_notes(encoding: Encoding) -> list[str]:
    notes = []
    if len(encoding.classes) > len(encoding.outputs):
        no, yes = encoding.classes
        notes.append(f"The class is {yes} from 0.5 up, and {no} below.")
    elif encoding.classes:
        notes.append(f"The largest output picks the class: {listed(encoding.classes)}.")
    if means := [each.mean for each in encoding.inputs if isinstance(each, Scaled)]:
        fill = "the column's mean over the training rows" if any(means) else "0"
        notes.append(
            "Numbers are in the data's own units: their scaling is in the graph. "
            f"Give NaN for a gap, and the graph fills it with {fill}."
        )
    for kind, rule in (
        (OneHot, "give 1 where the category matches, else 0, for"),
        (Derived, "compute squares, products and sines yourself, from"),
        (Dated, "turn dates into numbers as listed, counting days from 1970-01-01, for"),
    ):
        features = (each for each in encoding.inputs if isinstance(each, kind))
        if columns := list(dict.fromkeys(name for each in features for name in each.columns)):
            notes.append(f"Outside the graph: {rule} {listed(columns)}.")
    if coarse := [each.column for each in encoding.inputs + encoding.outputs if _is_coarse(each)]:
        notes.append(
            f"float32 keeps about 7 digits, too few for {listed(coarse)}, whose values are huge "
            "against their spread. Answers may differ; a NumPy script keeps them exact."
        )
    return notes


def _is_coarse(feature: Feature) -> bool:
    if not isinstance(feature, Scaled):
        return False
    return float(np.spacing(np.float32(abs(feature.mean)))) > _COARSE * abs(feature.scale)
