import platform
import subprocess
import sys

import pytest

_COUNT_HEAPS = """
import ctypes, sys, threading
from nnstudio.allocator import share_one_heap
if sys.argv[1] == "shared":
    share_one_heap()
thread = threading.Thread(target=lambda: bytearray(10_000))
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


def heaps(how):
    command = [sys.executable, "-c", _COUNT_HEAPS, how]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    return run.stderr.count("Arena ")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="a setting of glibc")
def test_a_thread_makes_no_heap_of_its_own():
    assert heaps("shared") == 1 < heaps("usual")
