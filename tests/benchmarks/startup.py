"""Whole processes: the first painted window, and `nnstudio predict`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from nnstudio.locations import resource
from tests.benchmarks.table import Row, show

# Qt paints a whole window while it handles the first Expose event. Both sides leave right after.
UNTIL_PAINTED = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QMainWindow

class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Expose and watched.isExposed():
            QTimer.singleShot(0, lambda: os._exit(0))
        return False

def show(window, plain_show=QMainWindow.show):
    plain_show(window)
    window.windowHandle().installEventFilter(Watch(window))

QMainWindow.show = show
"""
STUDIO = "from nnstudio.cli import main; main()"
BARE_WINDOW = """
import pyqtgraph
from PySide6.QtWidgets import QApplication

app, window, plot = QApplication([]), QMainWindow(), pyqtgraph.PlotWidget()
plot.plot([1, 3, 2])
window.setCentralWidget(plot)
window.resize(1280, 720)
window.show()
app.exec()
"""


def compare(work, ours, name, theirs, repeats):
    """Each side is Python's arguments. They take turns, after one run that fills the caches."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
            environment["QT_QPA_PLATFORM"] = "offscreen"

        def seconds(arguments):
            start = time.perf_counter()
            command = [sys.executable, *arguments]
            subprocess.check_output(command, env=environment, timeout=60)
            return time.perf_counter() - start

        runs = [(seconds(ours), seconds(theirs)) for _ in range(1 + repeats)]
    mine, peer = map(statistics.median, zip(*runs[1:], strict=True))
    result = f"{mine / peer:.2f}× as long"
    return Row(work, f"{1000 * mine:.0f} ms", f"{name}: {1000 * peer:.0f} ms", result, "within 2×")


def rows():
    yield compare(
        "Start to first painted window",
        ["-c", UNTIL_PAINTED + STUDIO],
        "PySide6 with one pyqtgraph plot",
        ["-c", UNTIL_PAINTED + BARE_WINDOW],
        repeats=5,
    )
    yield compare(
        "`nnstudio predict`, whole process",
        ["-c", STUDIO, "predict", resource("examples", "xor.json"), "--input", "0,1"],
        "`import numpy`",
        ["-c", "import numpy"],
        repeats=11,
    )


if __name__ == "__main__":
    show(rows())
