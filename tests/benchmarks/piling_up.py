"""Counting what a long run could pile up, and judging whether it has."""

import ctypes
import gc
import importlib
import platform
import re
import sys
from pathlib import Path
from statistics import median

from PySide6.QtWidgets import QApplication

from nnstudio.document.examples import load_example
from nnstudio.exchange.onnx_export import export_onnx
from nnstudio.exchange.onnx_import import read_onnx
from nnstudio.ui.help.manual import Manual
from nnstudio.ui.help.pages import listed_pages
from tests.support.at_rest import census, child_processes

SIZE = 1280, 720
_FEWEST_COUNTS = 3  # in a quarter of the run, to judge growth by
_LEVEL = 1.1
_LOADED_ON_FIRST_USE = ("charset_normalizer", "pandas", "PIL.Image", "python_calamine")
_HEAP_FIELDS = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"


class _Heap(ctypes.Structure):
    """glibc's mallinfo2."""

    _fields_ = [(name, ctypes.c_size_t) for name in _HEAP_FIELDS.split()]


def warm_up(window, scratch):
    """Load what is loaded once and kept, or a late first use would pass for growth."""
    for name in _LOADED_ON_FIRST_USE:
        importlib.import_module(name)
    export_onnx(load_example("xor"), model := Path(scratch, "xor.onnx"))
    read_onnx(model)  # which loads ONNX's reference runtime, 10 MB
    window.actions_by_name["manual"].trigger()
    manual = window.findChild(Manual)
    for page in listed_pages():
        manual.reader.turn_to(page.path)
        manual.repaint()
    manual.close()


def count(window):
    """Always at the same size, with the same document and no undo history, to be comparable."""
    window.resize(*SIZE)
    window.editor.open(load_example("xor"))
    QApplication.clipboard().clear()
    counts = census(window)
    counts["Python objects"] = len(gc.get_objects())
    counts["Python blocks"] = sys.getallocatedblocks()
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.malloc_trim(0)  # or what glibc keeps for reuse would count as resident
        libc.mallinfo2.restype = _Heap
        heap = libc.mallinfo2()
        counts["MB allocated"] = (heap.uordblks + heap.hblkhd) >> 20
        counts["MB resident"] = _megabytes("self", "VmRSS")
        counts["MB private"] = _megabytes("self", "RssAnon")
        counts["MB in the worker"] = sum(_megabytes(pid, "RssAnon") for pid in child_processes())
    print(counts)
    return counts


def growth(counts):
    """What is higher in the run's last quarter than in its second. Caches fill in the first."""
    quarter = len(counts) // 4
    grown = {}
    for name in counts[0] if quarter >= _FEWEST_COUNTS else ():
        before, after = (
            median(each[name] for each in part)
            for part in (counts[quarter : 2 * quarter], counts[-quarter:])
        )
        print(f"{name}: {before:,} in the second quarter, {after:,} in the last")
        if after > before * _LEVEL + 2:
            grown[f"growth in {name}"] = 1
    return grown


def _megabytes(process, field):
    found = re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) >> 10 if found else 0  # a process that has just ended has no memory
