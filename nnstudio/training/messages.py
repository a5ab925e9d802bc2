"""What the window and its worker say to each other: MessagePack, each behind its length.

The cells of a message's arrays follow it in order, so that sending a large table copies nothing.
"""

import math
import struct
from typing import IO, Any, TypeVar

import msgspec
import numpy as np

from nnstudio.network.arrays import Array
from nnstudio.training.job import Job

_LENGTH = struct.Struct("<Q")
Message = TypeVar("Message")


class Request(msgspec.Struct, frozen=True):
    """Switch to `job` if there is one, answer with a snapshot, then train up to epoch `until`.

    A job without rows takes those of the last.
    """

    until: int
    job: Job | None = None
    keep_momentum: bool = False  # the job is the last one, edited


class Snapshot(msgspec.Struct, frozen=True):
    """The state after `epoch`. With a `divergence`, that is the last good one."""

    epoch: int
    vector: Array
    curve: Array
    divergence: str = ""
    stopped: str = ""  # which stopping rule was met


def send(stream: IO[bytes], message: Request | Snapshot) -> None:
    arrays: list[Array] = []

    def describe(array: Array) -> tuple[str, tuple[int, ...]]:
        arrays.append(array)
        return array.dtype.str, array.shape

    body = msgspec.msgpack.encode(message, enc_hook=describe)
    stream.write(_LENGTH.pack(len(body)) + body)
    for array in arrays:
        stream.write(array.ravel().data)
    stream.flush()


def receive(stream: IO[bytes], kind: type[Message]) -> Message:
    """Waits for a whole message. Raises `EOFError` if the stream ends first."""

    def read(size: int) -> bytes:
        if len(data := stream.read(size)) < size:
            raise EOFError
        return data

    def fetch(_kind: type, description: Any) -> Any:
        dtype, shape = description
        cells = read(math.prod(shape) * np.dtype(dtype).itemsize)
        return np.frombuffer(cells, dtype).reshape(shape)

    (length,) = _LENGTH.unpack(read(_LENGTH.size))
    return msgspec.msgpack.decode(read(length), type=kind, dec_hook=fetch)
