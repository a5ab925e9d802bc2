"""Runs the real application, and keeps a JSON file up to date with what its window shows.

Usage: python -m tests.support.reporter REPORT. It only looks: all input comes from outside.
"""

import json
import sys
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QLineEdit

from nnstudio.network.parts import Neuron
from nnstudio.ui.canvas.palette import Palette
from nnstudio.ui.math.panel import MathPanel
from nnstudio.ui.shell.transport import Transport
from nnstudio.ui.startup import application
from nnstudio.ui.window import MainWindow
from tests.support.hand import Hand

_INTERVAL_MS = 30


def places(window):
    """Where things are on the screen, by the `str` of a name, a part or a spot."""
    hand, buttons = Hand(window), window.findChild(Palette).entries
    sizes = window.editor.network.sizes
    parts = [Neuron(layer, index) for layer, size in enumerate(sizes) for index in range(size)]
    points = {part: hand.at(part) for part in parts}
    points |= {each.spot: each.rect.center() for each in _captions(hand)}
    points["canvas"] = hand.canvas.rect().center()
    if sizes:
        points["last gap"] = hand.gap(len(sizes))
    found = {str(key): hand.canvas.mapToGlobal(hand.at(point)) for key, point in points.items()}
    for name, button in {**buttons, "forward": window.findChild(Transport).forward}.items():
        found[name] = button.mapToGlobal(button.rect().center())
    return {name: point.toTuple() for name, point in found.items()}


def describe(window):
    active, focus = QApplication.activeWindow(), QApplication.focusWidget()
    boxes, stepper = window.findChild(MathPanel).boxes, window.stepper
    return {
        "active": active and ("main" if active is window else active.windowTitle()),
        "title": window.windowHandle().title(),
        "field": focus.text() if isinstance(focus, QLineEdit) else None,
        "pointer": QCursor.pos().toTuple(),
        "dragging": window.canvas.pointer.gesture is not None,
        "places": places(window),
        "captions": {str(each.spot): each.text for each in _captions(Hand(window))},
        "selection": [str(part) for part in window.editor.selection],
        "sizes": window.editor.network.sizes,
        "steps": stepper.count,
        "counter": window.findChild(Transport).counter.text(),
        "moving": stepper.travel < 1,
        "math": "".join(box.atom.text for box in boxes),
        "framed": [box.atom.text for box in boxes if box.framed],
    }


def _captions(hand):
    return (*hand.scene.captions, *hand.canvas.stage.emphasis.labels)


def main(report):
    def write(window):
        draft = report.with_suffix(".draft")  # so that a reader never meets half a report
        draft.write_text(json.dumps(describe(window)))
        draft.replace(report)

    def watched_window(*arguments):
        window = MainWindow(*arguments)
        timer = QTimer(window)
        timer.timeout.connect(lambda: write(window))
        timer.start(_INTERVAL_MS)
        return window

    with patch.object(application, "MainWindow", watched_window):
        return application.run(None)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
