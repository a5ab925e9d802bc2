"""Whole frames of the real window, beside a plain scene with one item per edge.

Run `python -m tests.benchmarks.frames`. A frame is an input event, all the work that it sets off,
and the repaint of the window.
"""

import itertools
import os
import tempfile
import time

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from nnstudio.document.document import Document
from nnstudio.network.building import dense
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.ui.canvas.spots import Role, Spot
from nnstudio.ui.theme import theme
from nnstudio.ui.window import MainWindow
from tests.support.hand import Hand

SHAPES = {
    "8-9-9-9-4": [8, 9, 9, 9, 4],
    "64-64-32-10": [64, 64, 32, 10],
    "784-128-64-10": [784, 128, 64, 10],
    "784-768-512-10": [784, 768, 512, 10],
    "100 layers of 8": [8] * 102,
}
FRAMES = 80
MOST_ITEMS = 200_000  # beyond this, one frame of the plain scene takes about a minute


def timed(act, frames=FRAMES):
    times = []
    for frame in range(frames):
        start = time.perf_counter()
        act(frame)
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return np.array(times)


def wobble(frame):
    return 8 + abs(frame % 40 - 20)


def dragging(hand, start, button=Qt.MouseButton.LeftButton):
    point = hand.at(start)
    QTest.mousePress(hand.canvas, button, pos=point)
    times = timed(lambda n: QTest.mouseMove(hand.canvas, point + QPoint(wobble(n), wobble(n))))
    assert hand.canvas.pointer.gesture
    QTest.mouseRelease(hand.canvas, button, pos=point)
    return times


def pan(hand):
    return dragging(hand, QPoint(300, 8), Qt.MouseButton.MiddleButton)


def zoom(hand):
    centre, control = hand.canvas.rect().center(), Qt.KeyboardModifier.ControlModifier
    return timed(lambda n: hand.wheel(centre, 1 if n % 20 < 10 else -1, control))


def drag_layer(hand):
    return dragging(hand, WholeLayer(1))


def drag_weight(hand):
    edge = max(hand.scene.strands, key=lambda each: -each.ends[0]).edge(0)
    hand.editor.select([edge])
    return dragging(hand, Spot(Role.WEIGHT, edge))


def hover(hand):
    """To and fro between an edge and a neuron, so that every frame differs."""
    size = hand.editor.network.sizes[1]
    places = [(hand.at(Neuron(1, n % size)), hand.at(hand.gap(1))) for n in range(FRAMES)]
    return timed(
        lambda n: QTest.mouseMove(hand.canvas, places[n][n % 2] + QPoint(0, n % 2 * n // 4))
    )


def play(hand):
    stepper, times = hand.window.stepper, []
    stepper.speed = 4
    hand.press("P")
    while len(times) < FRAMES:
        seen = stepper.position, stepper.travel
        time.sleep(0.017)
        (spent,) = timed(lambda _: QApplication.processEvents(), 1)
        if (stepper.position, stepper.travel) != seen:
            times.append(spent)
        if not stepper.playing:
            hand.press("P")
    stepper.leave()
    return np.array(times)


def plain_scene(network, size):
    """Median time to show new weights when each edge is a graphics item."""
    scene = QGraphicsScene()
    scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
    gap, items = size.width() / len(network.connections), []
    for connection in network.connections:
        rows, columns = connection.weights.shape
        for i, j in itertools.product(range(rows), range(columns)):
            ends = (i + 0.5) / rows * size.height(), (j + 0.5) / columns * size.height()
            line = scene.addLine(connection.source * gap, ends[0], connection.target * gap, ends[1])
            items.append((line, connection.weights[i, j]))
    view = QGraphicsView(scene)
    view.setSceneRect(QRectF(0, 0, size.width(), size.height()))
    view.setRenderHint(QPainter.RenderHint.Antialiasing)
    view.resize(size)
    view.show()
    QTest.qWaitForWindowExposed(view)
    colours = QColor(229, 116, 31, 150), QColor(40, 120, 208, 150)

    def new_weights(frame):
        for line, weight in items:
            line.setPen(QPen(colours[int(weight > 0)], 1 + abs(weight) + frame / 100))
        view.viewport().repaint()

    return np.median(timed(new_weights, 3 if len(items) > 10_000 else 10))


def idle_share():
    """The share of one core that the open window uses while nothing happens."""
    QTest.qWait(500)
    start, loop = time.process_time(), QEventLoop()
    QTimer.singleShot(2000, loop.quit)
    loop.exec()
    return (time.process_time() - start) / 2


def open_window(size=(1440, 900)):
    os.environ["NNSTUDIO_HOME"] = tempfile.mkdtemp()
    theme.choose("light")
    window = MainWindow(Document())
    window.resize(*size)
    window.show()
    QTest.qWaitForWindowExposed(window)
    return window


def main():
    app = QApplication([])
    window = open_window()
    hand, jobs = Hand(window), (pan, zoom, drag_layer, drag_weight, hover, play)
    print(f"95th percentile of a frame in ms, on {app.platformName()}\n")
    names = " | ".join(job.__name__.replace("_", " ") for job in jobs)
    print(f"| Network | Weights | {names} | Plain scene | Ratio |\n{'|---' * (len(jobs) + 4)}|")
    for name, sizes in SHAPES.items():
        network, times = dense(sizes), {}
        for job in jobs:
            window.editor.open(Document(network))
            QApplication.processEvents()
            times[job] = job(hand)
        cells = [f"{np.percentile(each, 95):.1f}" for each in times.values()] + ["", ""]
        if network.weight_count <= MOST_ITEMS:
            plain = plain_scene(network, window.canvas.size())
            cells[-2:] = f"{plain:,.0f}", f"{plain / np.median(times[drag_weight]):,.1f}×"
        print(f"| {name} | {network.weight_count:,} | {' | '.join(cells)} |", flush=True)
    print(f"\nIdle: {idle_share():.1%} of one core")


if __name__ == "__main__":
    main()
