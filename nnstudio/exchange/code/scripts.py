"""Putting a script together: heading, one library's network, `predict`, and the values."""

from dataclasses import dataclass, replace

import numpy as np

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.code import keras_style, numpy_style, torch_style
from nnstudio.exchange.code.literals import (
    INDENT,
    assignment,
    bracketed,
    cell,
    comment,
    indented,
    quoted,
)
from nnstudio.exchange.code.plan import Arrays, Stage, has_masks, stages_of
from nnstudio.exchange.code.units import classify, units_of
from nnstudio.exchange.portable import check_float32

STYLES = {"numpy": "NumPy", "torch": "PyTorch", "keras": "Keras"}  # each with its title
MOST_INLINE = 1000  # numbers; more than this would bury the code
_BODIES = {"numpy": numpy_style.body, "torch": torch_style.body, "keras": keras_style.body}


@dataclass(frozen=True)
class Script:
    text: str
    arrays: Arrays | None  # what the script loads from its .npz; None if it holds all its values


def script(document: Document, style: str, weights_name: str = "weights.npz") -> Script:
    """A script that defines `predict(rows)`. Large weights are read from `weights_name`."""
    if style not in STYLES:
        raise StudioError(f"“{style}” is not a style of script. Use one of {', '.join(STYLES)}.")
    stages, units = stages_of(document.network), units_of(document)
    groups = [stage.arrays for stage in stages]
    if style != "numpy":
        check_float32(document.network)
        groups = [_narrowed(group) for group in groups]
    groups.append(units.arrays)
    arrays = {name: array for group in groups for name, array in group.items()}
    is_large = sum(array.size for array in arrays.values()) > MOST_INLINE
    body = _BODIES[style](stages, document.network.sizes[0])
    standard = [*units.imports, *(["from pathlib import Path"] if is_large else [])]
    libraries = sorted(["import numpy as np", *body.imports], key=_import_order)
    values = [_loaded(groups, weights_name)] if is_large else [*map(_inline, groups)]
    values[0] = _joined("\n", _legend(stages), values[0])
    top = [_heading(document, style), *map("\n".join, (standard, libraries, units.constants))]
    predict = [
        '"""Takes rows of INPUTS, in the data\'s own units, and gives rows of OUTPUTS."""',
        *units.encode,
        f"return {body.outputs}{units.decode}",
    ]
    text = _joined(
        "\n\n\n",
        _joined("\n\n", *top),
        *body.definitions,
        *units.blocks,
        f"def predict(rows):\n{indented(predict)}",
        classify(document.encoding),
        _joined("\n\n", *values),
        body.setup,
        _example(document),
    )
    return Script(text + "\n", arrays if is_large else None)


def loading_line(weights_name: str) -> str:
    return f"with np.load(Path(__file__).with_name({quoted(weights_name)})) as saved:"


def _joined(gap: str, *parts: str) -> str:
    return gap.join(part for part in parts if part)


def _import_order(line: str) -> tuple[bool, str]:
    return line.startswith("from"), line


def _narrowed(arrays: Arrays) -> Arrays:
    return {
        name: array if array.dtype == bool else array.astype(np.float32)
        for name, array in arrays.items()
    }


def _heading(document: Document, style: str) -> str:
    # The title stays off the first two lines, where a comment can set the file's encoding.
    summary = document.names.summary()
    text = f'"""A neural network in {STYLES[style]}, exported by nnstudio.\n\n{summary}\n"""'
    return f"{text}\n\n{comment(document.title)}" if document.title else text


def _legend(stages: list[Stage]) -> str:
    lines = ["# W[i, j] is the weight from neuron i to neuron j."] if stages else []
    if has_masks(stages):
        lines.append("# A missing or frozen edge is not trainable.")
    if any(stage.layer.bias_kind == "shared" for stage in stages):
        lines.append("# A bias that is a single number is shared by its layer.")
    return "\n".join(lines)


def _inline(arrays: Arrays) -> str:
    return "\n".join(assignment(name, array) for name, array in arrays.items())


def _loaded(groups: list[Arrays], weights_name: str) -> str:
    lines = [f'{name} = saved["{name}"]' for group in groups for name in group]
    return f"{loading_line(weights_name)}\n{indented(lines)}"


def _example(document: Document) -> str:
    # With a table, the input on the canvas may be one of its rows, which should not travel.
    case = (replace(document, case=()) if document.data else document).current_case
    lines = [
        'if __name__ == "__main__":',
        bracketed(f"{INDENT}row = ", map(cell, case)),
        f"{INDENT}print(predict([row]))",
    ]
    if classify(document.encoding):
        lines.append(f"{INDENT}print(classify([row]))")
    return "\n".join(lines)
