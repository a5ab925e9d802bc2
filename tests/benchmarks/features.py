"""How long each feature holds the real window, at a usual size and at about ten times that.

Run `python -m tests.benchmarks.features`, with words to pick features by name. A hold is the most
CPU time that the window's thread spends between two turns of its event loop, painting included.
Work on other threads is left out, and so is any wait for the GIL.
"""

import sys
import tempfile
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from nnstudio.data.sheet import Column, ColumnKind, Sheet
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import save
from nnstudio.document.learning import fitting
from nnstudio.document.lessons import backprop, batches, practice
from nnstudio.exchange.onnx_export import export_onnx
from nnstudio.explain.quantities import Kind
from nnstudio.network.building import dense
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.export.code_dialog import CodeDialog
from nnstudio.ui.export.figure_dialog import FigureDialog
from nnstudio.ui.widgets.background import ProgressDialog
from tests.benchmarks.frames import open_window
from tests.support.gui import click

WIDE = (500, 170, 90, 7), (1500, 600, 200, 7)
DEEP = (12,) * 30, (12,) * 250
LONG_SUMS = (784, 20, 7), (4096, 20, 7)
PLANES = (2, 310, 310, 2), (2, 1000, 1000, 2)
ON_PAPER = (2, 3, 2), (6, 9, 6)
ROWS = 1000
LONGEST_HOLD_MS = 100
SETTLING_TURNS = 5  # of the event loop, for layouts, paints and short timers to run


class Bench:
    """A feature sets the window up, and hands what is to be timed to `measure`."""

    def __init__(self, window, folder):
        self.window, self.editor, self.folder = window, window.editor, folder
        self.longest = 0.0

    def start(self, document):
        self.window.tabs.setCurrentIndex(0)
        self.editor.open(document)
        self.longest = 0.0

    def command(self, name):
        action = self.window.actions_by_name[name]
        assert action.isEnabled(), name
        action.trigger()

    def measure(self, *acts, answer=lambda dialog: dialog.reject()):
        """Run each act in a turn of its own. `answer` gets any dialog, once it is painted."""
        QApplication.processEvents()
        loop, timer, waiting = QEventLoop(), QTimer(interval=2), list(acts)
        last, calm, busy, answered = time.thread_time(), 0, False, []

        def run(act):
            nonlocal busy
            try:
                act()
            finally:
                busy = False

        def turn():
            nonlocal last, calm, busy
            now = time.thread_time()
            self.longest, last = max(self.longest, 1000 * (now - last)), now
            dialog, calm = QApplication.activeModalWidget(), calm + 1
            if isinstance(dialog, ProgressDialog) or dialog in answered or (busy and not dialog):
                calm = 0
            elif calm == SETTLING_TURNS:
                calm = 0
                if dialog:
                    answered.append(dialog)
                    reply = QMessageBox.accept if isinstance(dialog, QMessageBox) else answer
                    QTimer.singleShot(0, partial(reply, dialog))
                elif waiting:
                    busy = True
                    QTimer.singleShot(0, partial(run, waiting.pop(0)))
                else:
                    loop.quit()

        timer.timeout.connect(turn)
        timer.start()
        loop.exec()
        timer.stop()


@cache
def plain(sizes):
    return Document(dense(sizes))


@cache
def with_table(sizes):
    rng = np.random.default_rng(0)
    inputs = [Column(f"x{at}", ColumnKind.NUMBER, rng.normal(size=ROWS)) for at in range(sizes[0])]
    classes = np.array([f"c{row % sizes[-1]}" for row in range(ROWS)], object)
    sheet = Sheet((*inputs, Column("class", ColumnKind.CATEGORY, classes)))
    document = fitting.network_for(DataSource.of_sheet(sheet, title="Noise"), sizes[1:-1])
    return batches.take_from_data(document, 8)


def commanding(name, *, after=(), selected=()):
    def feature(bench, sizes):
        bench.start(plain(sizes))
        bench.editor.select(selected)
        for earlier in after:
            bench.command(earlier)
        bench.measure(partial(bench.command, name))

    return feature


def editing(operation, *arguments):
    def feature(bench, sizes):
        bench.start(plain(sizes))
        bench.measure(partial(operation, bench.editor, *arguments))

    return feature


def tidy(bench, sizes):
    layers = [WholeLayer(at) for at in range(len(sizes))]
    bench.start(operations.shifted(plain(sizes), layers, 9, 9))
    bench.measure(partial(bench.command, "tidy"))


def tab(name):
    """Bring it forward, and then change every weight under it."""

    def feature(bench, sizes):
        bench.start(with_table(sizes))
        show = partial(bench.window.tabs.setCurrentWidget, getattr(bench.window, name))
        bench.measure(show, partial(bench.command, "randomise"))

    return feature


def math_panel(bench, sizes):
    bench.start(plain(sizes))
    bench.measure(*(partial(bench.editor.select, [Neuron(1, at)]) for at in range(2)))


def scrubbing(start, end):
    """Between two shares of the way through the forward and backward passes."""

    def feature(bench, sizes):
        bench.start(backprop.with_first_target(plain(sizes)))
        stepper = bench.window.stepper
        stops = np.linspace(start, end, 5)
        places = np.interp(stops, (0, 0.5, 1), (0, stepper.timeline.turn, stepper.count))
        bench.measure(*(partial(stepper.seek, round(place)) for place in places))

    return feature


def decision_map(bench, sizes):
    document = fitting.network_for("spiral", sizes[1:-1])
    bench.start(Document())
    bench.measure(partial(bench.editor.open, document), partial(bench.command, "randomise"))


def opening(suffix, write):
    def feature(bench, sizes):
        path = bench.folder / f"opened{suffix}"
        write(plain(sizes), path)
        bench.start(Document())
        bench.measure(partial(bench.window.files.open, path))
        assert bench.editor.network.sizes == sizes

    return feature


def writing(name, suffix, document=plain):
    def answer(dialog):
        if isinstance(dialog, FigureDialog):
            dialog._format.show_value(suffix)
        if isinstance(dialog, CodeDialog | FigureDialog):
            click(dialog, "Save…")
        else:
            dialog.accept()

    def feature(bench, sizes):
        bench.start(document(sizes))
        path = Path(tempfile.mkdtemp(dir=bench.folder), f"written{suffix}")
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            bench.measure(partial(bench.command, name), answer=answer)
        assert path.exists(), name

    return feature


def exercise(sizes):
    return practice.begin(replace(plain(sizes), title="Exercise"), [Kind.SUM, Kind.ACTIVATION])


HIDDEN = [WholeLayer(2)]
EDITS = {
    "undo": commanding("undo", after=["randomise", "randomise"]),
    "redo": commanding("redo", after=["randomise", "randomise", "undo", "undo"]),
    "copy all": commanding("copy", after=["select_all"]),
    "paste all": commanding("paste", after=["select_all", "copy", "delete"]),
    "duplicate": commanding("duplicate", selected=HIDDEN),
    "delete": commanding("delete", selected=HIDDEN),
    "delete all": commanding("delete", after=["select_all"]),
    "select all": commanding("select_all"),
    "resize": editing(operations.resize_layer, 1, 333),
    "insert layer": editing(operations.add_layer, 2, "tanh"),
    "randomise": commanding("randomise"),
    "tidy": tidy,
}
TABS = {
    "Weights tab": tab("weights_panel"),
    "Batch tab": tab("batch_panel"),
    "Layers tab": tab("spreads_panel"),
    "Data tab": tab("data_panel"),
    "Predictions tab": tab("predictions_panel"),
    "scrub forward": scrubbing(0, 0.5),
    "scrub backward": scrubbing(0.5, 1),
}
FILES = {
    "open": opening(".json", save),
    "save": writing("save_as", ".json"),
    "ONNX in": opening(".onnx", export_onnx),
    "ONNX out": writing("export_onnx", ".onnx"),
    "code": writing("export_code", ".py"),
    "figure, SVG": writing("export_figure", ".svg"),
}
PICTURES = {
    "figure, PNG": writing("export_figure", ".png"),
    "gallery": commanding("examples"),
    "data picker": commanding("choose_data"),
}
GROUPS = (
    (WIDE, EDITS | TABS | FILES | PICTURES),
    (DEEP, EDITS | TABS | FILES),
    (LONG_SUMS, {"Math panel": math_panel}),
    (PLANES, {"decision map": decision_map}),
    (ON_PAPER, {"worksheet": writing("export_worksheet", ".pdf", exercise)}),
)


def named(sizes):
    return "-".join(map(str, sizes)) if len(sizes) < 9 else f"{len(sizes)} layers of {sizes[0]}"


def report(bench, shapes, features):
    small, large = (plain(sizes).network.weight_count for sizes in shapes)
    print(f"\n| {large / small:.1f}× the weights | {' | '.join(map(named, shapes))} | Ratio |")
    print("|---" * 4 + "|")
    for name, feature in features.items():
        holds = []
        for sizes in shapes:
            feature(bench, sizes)
            holds.append(bench.longest)
        cells = (f"**{ms:,.0f}**" if ms > LONGEST_HOLD_MS else f"{ms:.0f}" for ms in holds)
        print(f"| {name} | {' | '.join(cells)} | {holds[1] / holds[0]:.1f}× |", flush=True)


def main(words):
    app = QApplication([])
    print(f"The longest hold in ms, on {app.platformName()}; bold is over {LONGEST_HOLD_MS}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(open_window(), Path(folder))
        for shapes, features in GROUPS:
            names = [name for name in features if any(word in name for word in words or [""])]
            if names:
                report(bench, shapes, {name: features[name] for name in names})


if __name__ == "__main__":
    main(sys.argv[1:])
