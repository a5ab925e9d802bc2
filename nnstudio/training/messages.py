"""What the window and its worker say to each other: MessagePack, each behind its length."""

import struct
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

from nnstudio.network.arrays import Array
from nnstudio.training.job import Job

_LENGTH = struct.Struct("<Q")
Message = TypeVar("Message")


class Request(msgspec.Struct, frozen=True):
    """Switch to `job` if there is one, answer with a snapshot, then train up to epoch `until`."""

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


def pack(message: Request | Snapshot) -> bytes:
    body = msgspec.msgpack.encode(message, enc_hook=_pack_array)
    return _LENGTH.pack(len(body)) + body


class Unpacker(Generic[Message]):
    """Collects bytes as a pipe delivers them, and gives out whole messages."""

    def __init__(self, kind: type[Message]) -> None:
        self._decoder = msgspec.msgpack.Decoder(kind, dec_hook=_unpack_array)
        self._buffer = bytearray()

    def feed(self, data: bytes | bytearray | memoryview) -> Iterator[Message]:
        self._buffer += data
        while len(self._buffer) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._buffer)[0]
            if len(self._buffer) < end:
                return
            message = self._decoder.decode(memoryview(self._buffer)[_LENGTH.size : end])
            del self._buffer[:end]
            yield message


def _pack_array(array: Array) -> tuple[str, tuple[int, ...], bytes]:
    return array.dtype.str, array.shape, array.tobytes()


def _unpack_array(_kind: type, packed: Any) -> Any:
    dtype, shape, data = packed
    return np.frombuffer(data, dtype).reshape(shape)
