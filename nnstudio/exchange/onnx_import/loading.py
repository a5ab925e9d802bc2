"""Reading the model's file, and any weights that are stored beside it."""

import math
from collections.abc import Iterator
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped, unused-ignore]

from nnstudio.errors import StudioError
from nnstudio.network.limits import MAX_WEIGHTS

MAX_FILE_BYTES = 256 * 2**20
MAX_NODES = 20_000
MAX_STORED_NUMBERS = 2 * MAX_WEIGHTS  # leaves room for biases and normalisation


def load_model(path: Path) -> onnx.ModelProto:
    try:
        if not path.is_file():
            raise StudioError("There is no such file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise StudioError(f"An ONNX file can be at most {MAX_FILE_BYTES // 2**20} MB.")
        model = onnx.load_model_from_string(path.read_bytes())
        _check_size(model.graph)
        _check_names(model.graph)
        for tensor in _tensors(model.graph):
            if tensor.data_location == onnx.TensorProto.EXTERNAL:
                _read_external(tensor, path.parent.resolve())
    except DecodeError:
        raise StudioError("It is not an ONNX model, or it is damaged.") from None
    except OSError as error:
        raise StudioError(f"{error.strerror or error}.") from error
    return model


def _tensors(graph: onnx.GraphProto) -> Iterator[onnx.TensorProto]:
    yield from graph.initializer
    for node in graph.node:
        yield from (each.t for each in node.attribute if each.HasField("t"))


def _check_size(graph: onnx.GraphProto) -> None:
    if not graph.output:
        raise StudioError("It is not an ONNX model, or its graph has no output.")
    if len(graph.node) > MAX_NODES:
        raise StudioError(f"A graph can have at most {MAX_NODES:,} nodes, not {len(graph.node):,}.")
    numbers = sum(abs(math.prod(tensor.dims)) for tensor in _tensors(graph))
    if numbers > MAX_STORED_NUMBERS:
        raise StudioError(
            f"It stores {numbers:,} numbers, and a network holds at most {MAX_WEIGHTS:,} weights."
        )


def _check_names(graph: onnx.GraphProto) -> None:
    """Protobuf gives bytes in place of a text that is not UTF-8."""
    names: list[object] = [each.name for each in (*graph.input, *graph.output, *_tensors(graph))]
    for node in graph.node:
        names += [node.name, node.op_type, node.domain, *node.input, *node.output]
        names += [each.name for each in node.attribute]
    if not all(isinstance(name, str) for name in names):
        raise StudioError("It is damaged: a name in its graph is not text.")


def _read_external(tensor: onnx.TensorProto, folder: Path) -> None:
    entries = {entry.key: entry.value for entry in tensor.external_data}
    location = entries.get("location", "")
    try:
        relative = Path(location)
        file = (folder / relative).resolve()
        start = int(entries.get("offset", 0))
        item_size = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize
    except (KeyError, RuntimeError, TypeError, ValueError):
        raise StudioError(f"The reference to the weights “{tensor.name}” is damaged.") from None
    if relative.is_absolute() or ".." in relative.parts or not file.is_relative_to(folder):
        raise StudioError(f"Its weights are in “{location}”, outside the model's own folder.")
    if not file.is_file():
        raise StudioError(f"Its weights are in “{location}”. Put that file beside the model.")
    length = math.prod(tensor.dims) * item_size
    if min(start, length) < 0 or start + length > file.stat().st_size:
        raise StudioError(f"“{location}” is too short to hold the weights “{tensor.name}”.")
    with file.open("rb") as stream:
        stream.seek(start)
        tensor.raw_data = stream.read(length)
    tensor.data_location = onnx.TensorProto.DEFAULT
    del tensor.external_data[:]
