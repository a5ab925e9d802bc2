from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QWidget

from nnstudio.document.document import Document
from nnstudio.document.learning import fitting, jobs
from nnstudio.document.lessons import practice
from nnstudio.explain.quantities import Kind as Hidden
from nnstudio.network import bulk
from nnstudio.network.building import dense, parse_shape
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.network.reshaping import resize_layer
from nnstudio.training.diagnosis.evidence import Kind
from nnstudio.ui import pacing
from nnstudio.ui.diagnosis.bar import MAX_WIDTH, HintBar
from nnstudio.ui.diagnosis.spreads import SpreadsPanel
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.training.controller import TrainingController

LEFT = Qt.MouseButton.LeftButton


def all_equal():
    document = fitting.network_for("iris")
    layers = [WholeLayer(1), WholeLayer(2)]
    return document.with_network(bulk.set_to(document.network, layers, 0.5))


@pytest.fixture
def editor(qapp, monkeypatch):
    monkeypatch.setattr(pacing, "_COSTLY_LAG_MS", 5)
    return Editor(all_equal())


@pytest.fixture
def controller(editor):
    made = TrainingController(editor)
    yield made
    made.shutdown()


@pytest.fixture
def bar(qtbot, editor, controller):
    canvas, made = QWidget(), HintBar(editor, controller)
    qtbot.addWidget(canvas)
    made.setParent(canvas)
    canvas.resize(900, 400)
    canvas.show()
    qtbot.waitUntil(made.isVisible)
    yield made
    canvas.close()


@pytest.fixture
def panel(qtbot, editor):
    made = SpreadsPanel(editor)
    qtbot.addWidget(made)
    made.resize(810, 170)
    made.show()
    return made


def is_waiting(widget):
    return any(timer.isActive() for timer in widget.findChildren(QTimer))


def test_the_remedy_is_one_undo_step(qtbot, editor, bar):
    sick, marks = editor.document, []
    bar.pointing.connect(marks.append)
    assert "identical" in bar.message.text()
    assert bar.width() <= MAX_WIDTH
    assert bar.geometry().bottom() == bar.parent().rect().bottom()
    qtbot.mouseClick(bar.remedy, LEFT)
    assert not bar.isVisible()
    editor.undo()
    assert (editor.network.connections[0].weights == sick.network.connections[0].weights).all()
    qtbot.waitUntil(bar.isVisible)
    assert marks == [(), tuple(Neuron(1, at) for at in range(8))]


def test_a_dismissed_kind_stays_away_until_another_document(qtbot, editor, bar):
    qtbot.mouseClick(bar.dismiss, LEFT)
    editor.apply("Rate", lambda document: jobs.with_settings(document, learning_rate=0.02))
    qtbot.waitUntil(lambda: not is_waiting(bar))
    assert not bar.isVisible()
    editor.open(all_equal())
    qtbot.waitUntil(bar.isVisible)


def test_marks_never_outlive_their_neurons(editor, bar):
    editor.apply("Resize", on_network(lambda network: resize_layer(network, 1, 2, 0)))
    assert bar.finding is None


def test_a_change_that_does_not_matter_starts_no_work(editor, bar):
    editor.apply("Title", lambda document: replace(document, title="Other"))
    assert not is_waiting(bar)


def test_an_exercise_hides_the_hint_and_the_spreads(editor, bar, panel):
    assert editor.apply("Practice", lambda document: practice.begin(document, [Hidden.SUM]))
    assert not bar.isVisible()
    assert panel.probe is None


def test_a_run_that_overflows_offers_a_lower_rate(qtbot, editor, controller, bar):
    document = fitting.network_for("line")
    editor.open(jobs.with_settings(document, optimizer="sgd", learning_rate=1e6))
    controller.toggle()
    qtbot.waitUntil(lambda: controller.diverged and bar.isVisible(), timeout=30_000)
    assert bar.finding.kind is Kind.DIVERGENCE
    qtbot.mouseClick(bar.remedy, LEFT)
    assert editor.document.training.learning_rate == 0.01
    assert not bar.isVisible()


def test_a_hidden_panel_catches_up_only_when_shown(editor, panel):
    before, picture = panel.probe, panel.grab().toImage()
    panel.hide()
    editor.open(fitting.network_for("iris"))
    assert panel.probe is before
    assert not is_waiting(panel)
    panel.show()
    assert panel.probe.network is editor.network
    assert panel.grab().toImage() != picture


def test_without_data_the_current_input_is_used(qtbot, editor, panel):
    editor.open(Document(dense((2, 1)), case=(3.0, -4.0)))
    qtbot.waitUntil(lambda: panel.probe.network is editor.network)
    assert np.allclose(panel.probe.descent.gradients.weights[0], [[3], [-4]])
    qtbot.mouseClick(panel, LEFT, pos=panel.column_of(1).center().toPoint())
    assert editor.selection == (WholeLayer(1),)


def test_the_overview_reaches_any_of_a_hundred_layers(qtbot, editor, panel):
    editor.open(Document(dense(parse_shape("4-6*100-2"))))
    qtbot.waitUntil(panel.scroller.isVisible)
    picture = panel.grab().toImage()
    qtbot.mouseClick(panel, LEFT, pos=QPoint(int(panel.overview.right()) - 1, 80))
    assert editor.selection == (WholeLayer(101),)
    assert 101 in panel.shown_layers
    assert panel.grab().toImage() != picture
