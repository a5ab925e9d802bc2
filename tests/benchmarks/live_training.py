"""Training flat out in the real window: python -m tests.benchmarks.live_training

A frame is one turn of the event loop in which something is painted, with all the work in it.
"""

import os
import sys
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

import nnstudio
from nnstudio.data.encoding import Picture
from nnstudio.data.roles import Role
from nnstudio.data.sheet import Column, ColumnKind, Sheet
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning import fitting, jobs, running
from nnstudio.network.building import dense
from nnstudio.ui.training.controller import FLAT_OUT
from tests.benchmarks.frames import open_window
from tests.benchmarks.table import Row, show

SECONDS = 3
PLAYGROUND_RATE = 60  # one epoch to each frame of the browser; it is not run here


class Paints(QObject):
    """Notes that the window was asked to repaint."""

    seen = False

    def eventFilter(self, watched, event):  # noqa: N802
        self.seen |= event.type() == QEvent.Type.UpdateRequest
        return False


class TimeIsUpError(Exception):
    pass


def pictures(count=10_000):
    rng = np.random.default_rng(0)
    labels = rng.integers(10, size=count)
    pixels = rng.random((784, 10))[:, labels] + 4 * rng.random((784, count))
    columns = [Column(f"p{at}", ColumnKind.NUMBER, each) for at, each in enumerate(pixels)]
    roles = {each.name: Role.INPUT for each in columns} | {"digit": Role.TARGET}
    sheet = Sheet((*columns, Column("digit", ColumnKind.NUMBER, labels.astype(float))))
    data = DataSource.of_sheet(sheet, roles, title="Pictures", picture=Picture(28, 28))
    document = fitting.network_for(data, (128, 64))
    return jobs.with_settings(document, batch_size=128, learning_rate=0.001)


def playground():
    data = DataSource("circle", size=500, test_fraction=0.5)
    start = Document(dense([2, 4, 2, 1], "tanh", "sigmoid", seed=0))
    document = fitting.fit_to_data(fitting.with_data(start, data))
    assert (document.network.sizes, len(data.split.train)) == ((2, 4, 2, 1), 250)
    return jobs.with_settings(document, optimizer="sgd", learning_rate=0.03, batch_size=10)


def lasting(document, epochs=10**8):
    return jobs.with_settings(document, epochs=epochs, stop_loss=None, patience=None)


def command_line_rate(document):
    ends = []

    def on_epoch():
        ends.append(time.perf_counter())
        if ends[-1] - ends[0] > SECONDS:
            raise TimeIsUpError

    try:
        running.run(lasting(document), on_epoch)
    except TimeIsUpError:
        return (len(ends) - 1) / (ends[-1] - ends[0])


def in_window(window, document):
    """Epochs a second, new weights shown a second, and each frame's milliseconds."""
    editor, paints = window.editor, Paints()
    editor.open(document)
    window.side_tabs.setCurrentWidget(window.results)
    window.installEventFilter(paints)
    window.training.set_pace(FLAT_OUT)
    window.training.toggle()
    frames, arrivals = [], {}
    while window.training.running:
        paints.seen, start = False, time.perf_counter()
        QApplication.processEvents()
        QApplication.sendPostedEvents(window, QEvent.Type.UpdateRequest)
        assert not window.training.failure, window.training.failure
        if paints.seen and arrivals:
            frames.append(1000 * (time.perf_counter() - start))
        if (progress := editor.document.progress) and progress is not document.progress:
            arrivals.setdefault(progress.epoch, start)
        if start - next(iter(arrivals.values()), start) > SECONDS:
            break
        time.sleep(0.001)
    window.training.shutdown()
    (first, began), *_, (last, ended) = arrivals.items()
    return (last - first) / (ended - began), (len(arrivals) - 1) / (ended - began), np.array(frames)


def row(window, name, document, peer=None):
    alone = command_line_rate(document)
    # Not endless, or the loss curve would be squeezed against its axis and cost nothing to draw.
    rate, shown, frames = in_window(window, lasting(document, round(2 * SECONDS * alone)))
    theirs = peer or alone
    return Row(
        f"Train flat out in the window: {name}",
        f"{rate:,.1f} epochs/s, shown {shown:.0f} times a second; "
        f"95% of frames in {np.percentile(frames, 95):.1f} ms",
        f"{'Playground, not run here' if peer else 'Command line'}: {theirs:,.1f} epochs/s",
        f"{rate / theirs:.1f}×" if peer else f"{rate / theirs:.0%}",
        "25×" if peer else "80%, and 16 ms",
    )


def rows():
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _app = QApplication.instance() or QApplication([])
    window = open_window()
    yield row(window, "the spiral example", nnstudio.load_example("spiral"))
    yield row(window, "784-128-64-10, 10,000 rows", pictures())
    yield row(window, "2-4-2-1 tanh, 250 rows, batch 10, SGD", playground(), PLAYGROUND_RATE)
    window.editor.open(Document())  # leaves nothing to ask about
    window.close()


if __name__ == "__main__":
    show(rows())
