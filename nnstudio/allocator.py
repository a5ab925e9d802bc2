"""Two settings of glibc's allocator, described in mallopt(3). Elsewhere they change nothing."""

import ctypes
import platform
from functools import cache

_M_ARENA_MAX = -8
_LARGE_BUFFER = 30_000_000  # bytes, just under the most that the threshold can rise to


@cache
def reuse_buffers() -> None:
    """Once a large buffer is freed, smaller ones are kept for reuse, not mapped afresh."""
    bytes(_LARGE_BUFFER)


def share_one_heap() -> None:
    """Or each thread's heap would keep, for itself alone, what its largest job once needed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
